"""The `melee` command."""
