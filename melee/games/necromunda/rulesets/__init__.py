"""A file a ruleset, each written as a designer would write it."""
