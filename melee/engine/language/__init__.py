"""The steps that rules are written in."""
