"""Exact odds: distributions, matrices, state listed and absorbing chains."""
