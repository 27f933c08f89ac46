"""Fonts with character, cut down to the letters that a game uses."""
