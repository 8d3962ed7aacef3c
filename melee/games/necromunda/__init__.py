"""Necromunda with the fighters of the 2023 edition: today's rule, and five proposals to replace it."""
