"""Reads the sprites that other programs save, into the one shape."""
