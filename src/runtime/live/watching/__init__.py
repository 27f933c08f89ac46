"""A person watching a playthrough, and taking over from it."""
