"""Textures, skies and models from Poly Haven and ambientCG."""
