"""Questions about Necromunda alone."""
