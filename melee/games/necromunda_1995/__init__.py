"""Necromunda as first printed, in 1995: Rule #3 as it was, on its own fighters."""
