"""Wording that every game's stories share."""


def counted(number: int, one: str, several: str = "") -> str:
    """`1 die` or `2 dice`."""
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"
