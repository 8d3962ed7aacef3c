"""The documented home of this game's own tables."""
