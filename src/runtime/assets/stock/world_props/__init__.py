"""Props that stand in a tile world, with their states as clips."""
