"""Inventing rules: a space of mechanics, its search, trials on other rosters, and a file to keep."""
