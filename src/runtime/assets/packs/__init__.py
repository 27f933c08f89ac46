"""Artists' packs: our catalogue of them, its search, and turning an item into assets."""
