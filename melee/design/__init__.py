"""Judging a rule: the measures and guidelines, the search for a better one, and advice on its choices."""
