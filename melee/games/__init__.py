"""The games: a folder each, with one file a ruleset, and the parts that they share."""
