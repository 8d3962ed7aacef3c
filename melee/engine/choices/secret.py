"""Two players each pick in secret, and one's gain is the other's loss: the mixes that neither can do better than."""

import numpy as np

from melee.engine.exact.fold import TIE
from melee.engine.exact.matrices import Array


def best_mixes(payoffs: Array) -> tuple[Array, Array]:
    """For many tables of what the row player gains, by table, row and column: how often to pick each row and column."""
    floors, ceilings = payoffs.min(axis=2), payoffs.max(axis=1)
    rows = np.eye(payoffs.shape[1])[(floors >= floors.max(axis=1, keepdims=True) - TIE).argmax(axis=1)]
    columns = np.eye(payoffs.shape[2])[(ceilings <= ceilings.min(axis=1, keepdims=True) + TIE).argmax(axis=1)]
    for table in np.flatnonzero(ceilings.min(axis=1) - floors.max(axis=1) > TIE):  # no one pick is safe
        rows[table], columns[table] = _simplex(payoffs[table])
    return rows, columns


def _simplex(payoffs: Array) -> tuple[Array, Array]:
    """With payoffs scaled to 1..2, maximise the sum of y where `payoffs @ y <= 1`. That is the columns' mix, and the
    prices of the constraints are the rows'. Written out, since SciPy's takes fifty times as long on tables so small."""
    height, width = payoffs.shape
    tableau = np.zeros((height + 1, width + height + 1))
    tableau[:height] = np.column_stack(
        [1 + (payoffs - payoffs.min()) / np.ptp(payoffs), np.eye(height), np.ones(height)]
    )
    tableau[height, :width] = -1
    basis = np.arange(width, width + height)
    while (improving := tableau[height, :-1] < -TIE).any():
        column = improving.argmax()  # Bland's rule, here and for the row, can't go round in circles
        usable = np.flatnonzero(tableau[:height, column] > TIE)
        ratios = tableau[usable, -1] / tableau[usable, column]
        row = min(usable[ratios <= ratios.min() + TIE], key=basis.__getitem__)
        pivot = tableau[row] / tableau[row, column]
        tableau -= np.outer(tableau[:, column], pivot)
        tableau[row], basis[row] = pivot, column
    amounts = np.zeros(width + height)
    amounts[basis] = tableau[:height, -1]
    rows, columns = np.maximum(tableau[height, width:-1], 0), np.maximum(amounts[:width], 0)
    return rows / rows.sum(), columns / columns.sum()
