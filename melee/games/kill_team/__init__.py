"""Kill Team (2024): the Fight action, one fighter against another."""
