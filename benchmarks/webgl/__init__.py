"""How long a WebGL game takes to playtest, beside the same game in canvas 2D."""
