"""Tiles that join: materials, the roles that are cut from them, and each setting's tileset."""
