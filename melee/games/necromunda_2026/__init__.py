"""Necromunda in the 2026 edition, Necromunda Skirmish, on its own fighters."""
