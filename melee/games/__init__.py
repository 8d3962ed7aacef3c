"""The shipped games: rules only, declared as a designer would declare them."""

NAMES = ("necromunda", "necromunda-1995", "necromunda-2026", "kill-team", "space-hulk", "mechwarrior")
"""Each is a package here, whose `RULESETS` lists the files of its rulesets."""
