"""A file a ruleset, each written as a designer would write it."""

ORDER = ("edition_2023", "showdown", "batches", "opposed", "initiative", "kill_team_port")
