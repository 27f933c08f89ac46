"""How hard a game is: its player, with slower reactions, at three skills on several seeds."""
