"""Brings any art into one style: its pixel grid, light, outline and palette."""
