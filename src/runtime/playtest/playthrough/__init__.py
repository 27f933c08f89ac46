"""Plays a game to its end: a player finds the inputs, and a fresh page proves them."""
