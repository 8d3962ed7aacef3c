"""What a game, a fighter and a ruleset are, the one registry of them, and the loading of users' code."""
