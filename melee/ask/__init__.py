"""The questions, and the one way to solve them, play them and put them in a table. None knows a game."""
