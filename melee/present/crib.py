"""Tables to print: the best move, by one's own hits and the enemy's."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from melee.analysis import choices
from melee.analysis.choices import Weighed
from melee.engine import SIDES, Exchanges, Move
from melee.engine.choices.policies import Holding
from melee.games.profiles import Fighter
from melee.games.ruleset import Ruleset
from melee.present import blocks, words
from melee.present.blocks import Block

_ROWS, _COLUMNS, _STRIKES = 12, 6, 3
_CLOSE, _COSTLY = 0.001, 0.05
_CODES = ("Strike C", "Strike N", "Block C", "Block N", "C on N")
"""In the order that settles equally good moves."""
KEY = {
    "C and N": "Criticals and normal hits, after any re-rolls and parries. Yours are on the left, the enemy's on top.",
    "Strike C, Strike N": "Strike with that kind of hit.",
    "Block C, Block N": 'Cancel that kind of hit with one of the same kind. "C on N" cancels a normal with a critical.',
    "Any": f"All moves are within {100 * _CLOSE:g} points of edge.",
    "Bold": f"To block where it says strike, or the other way round, costs {100 * _COSTLY:g} points or more.",
}
Counts = tuple[int, int]


def _code(move: Move) -> str:
    spent = "C" if move.spends.critical else "N"
    if move.cancels is None:
        return f"Strike {spent}"
    return f"Block {spent}" if move.cancels.critical == move.spends.critical else "C on N"


def _named(counts: Counts) -> str:
    return " ".join(f"{number}{letter}" for number, letter in zip(counts, "CN", strict=True) if number) or "None"


def advice(moves: Sequence[Weighed], by: str = "unspent") -> pd.DataFrame:
    """A row for each count of the two sides' `"unspent"` hits or `"strikes"`, where the enemy has any.

    Where these may come from several weapons, a move is worth its average over the rolls, with the better weapon.
    """
    by_roll: dict[tuple[Holding, Holding, float], dict[str, float]] = {}
    for each in moves:
        edges, code = by_roll.setdefault(each[:3], {}), _code(each.move)
        edges[code] = max(each.edge, edges.get(code, -1))
    chances: dict[tuple[Counts, Counts], float] = {}
    totals: dict[tuple[Counts, Counts], Counter[str]] = {}
    for (*holdings, chance), edges in by_roll.items():
        mine, theirs = [getattr(each, by) for each in holdings]
        if len(theirs):
            cell = (mine.criticals, mine.normals), (theirs.criticals, theirs.normals)
            chances[cell] = chances.get(cell, 0) + chance
            totals.setdefault(cell, Counter()).update({code: chance * edge for code, edge in edges.items()})

    rows = []
    for cell in sorted(totals, key=lambda cell: [(sum(counts), counts) for counts in cell]):
        edges = {code: round(totals[cell][code] / chances[cell], 11) for code in _CODES if code in totals[cell]}
        best = max(edges, key=edges.__getitem__)
        others = [edge for code, edge in edges.items() if ("Strike" in code) != ("Strike" in best)]
        move = "Any" if len(edges) > 1 and edges[best] - min(edges.values()) < _CLOSE else best
        lost = edges[best] - max(others) if others else float("nan")
        rows.append((*map(_named, cell), chances[cell], move, edges[best], lost))
    return pd.DataFrame(rows, columns=["yours", "enemy", "chance", "move", "your_edge", "other_kind_gives_up"])


def _card(shown: pd.DataFrame, caption: str, exact: pd.DataFrame) -> Block:
    grid: dict[str, dict[str, Block]] = {}
    for row in shown.itertuples():
        template = "<strong>{}</strong>" if row.other_kind_gives_up >= _COSTLY else "{}"
        grid.setdefault(row.enemy, {})[row.yours] = blocks.tag(template, row.move)
    table = pd.DataFrame(grid).rename_axis("You \\ enemy").reset_index()
    return blocks.table(table, caption, dict.fromkeys(grid, lambda cell: cell), exact=exact)


def cards(pair: tuple[Fighter, Fighter], rules: Ruleset, exchanges: Exchanges, title: str, fight: str) -> Block:
    """The charger's first move for the likeliest rolls and, where strikes are set aside, each side's last hit."""
    first = advice(choices.first_moves(*pair, rules, exchanges))
    if first.empty:
        return blocks.stack(f"Under {title}, nobody chooses to strike or block in the first exchange of this fight.")
    mine, theirs = (
        first[side].isin(first.groupby(side)["chance"].sum().round(12).nlargest(most).index)
        for side, most in (("yours", _ROWS), ("enemy", _COLUMNS))
    )
    share = words.chance(first["chance"][mine & theirs].sum() / first["chance"].sum())
    parts = [
        _card(first[mine & theirs], f"{title}: the charger's first move, by the hits rolled. {fight}", first),
        blocks.note(f"That covers {share} of the rolls in which both hit. The CSV has them all."),
    ]
    last = {
        who: advice(choices.last_moves(*pair, rules, exchanges, side, _STRIKES), "strikes")
        for side, who in zip(SIDES, ("the charger", "the defender"), strict=True)
    }
    last = {who: table.dropna().drop(columns="chance") for who, table in last.items()}
    if last["the charger"].round(9).equals(last["the defender"].round(9)):
        last = {"either side": last["the charger"]}
    for who, table in last.items():
        caption = f"{title}: {who} holds the very last hit, a normal one. By the strikes set aside. {fight}"
        parts += [_card(table, caption, table)] if len(table) else []
    return blocks.stack(*parts)
