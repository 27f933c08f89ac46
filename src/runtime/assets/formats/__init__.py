"""Reads the maps and tilesets that other programs save, and converts whatever is imported."""
