"""A crib as sheets to print. Each says all that is needed to use it at the table."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

import pandas as pd
from markupsafe import Markup

from melee.design.cribs import CLOSE, FIRST_MOVE, HOW_TO_FOLLOW, LAST_HIT
from melee.engine import Exchanges
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset
from melee.present import blocks, words
from melee.present.blocks import Block, stack, tag
from melee.present.solved import Solved, titles

_COLUMNS, _ROWS_ALONE, _ROWS_WITH_OTHERS = 6, 20, 12
"""Of the table of first moves, alone on its sheet or with others. More would not fit."""
_PAPER = 535, 715
"""The width and height, in points, that A4 and Letter both have inside their margins."""
_TYPE_SIZES = [half / 2 for half in range(25, 14, -1)]
_STYLE = """<style>
section.crib :is(th,td){white-space:nowrap;vertical-align:top}
section.crib :is(th,td) small{display:block;white-space:normal;font-weight:normal}
@media print{
section.sheet.crib{font-size:var(--type);line-height:1.2}
section.sheet.crib :is(p,figure,h3){margin:.4em 0}
section.sheet.crib h3{font-size:1.3em}
section.sheet.crib :is(table,small){font-size:1em;line-height:1.15}
section.sheet.crib :is(th,td){padding:.1em .25em;white-space:normal}
section.sheet.crib :is(th,td) small{display:inline;font-size:.9em}
section.sheet.crib .abreast{display:flex;flex-wrap:wrap;column-gap:1em}
section.sheet.crib .abreast figure{flex:1 1 min-content}
}</style>"""
_COSTLY = 0.05
_YOURS = ["yours", "yours_by_weapon"]
_KEY = (
    "C is a critical and N a normal hit, counted after any re-rolls and parries. Yours are on the left, and the "
    "enemy's on top. Strike C or N: strike with that kind. Block C or N: cancel that kind with one of the same. C on "
    f"N: cancel a normal hit with a critical. Any: all moves are within {words.points(CLOSE)}. Bold: to block where it "
    f"says strike, or the other way round, costs {100 * _COSTLY:g} points or more. Points are of edge, which is your "
    "chance to win less your chance to lose, in percent."
)
_WEAPONS = (
    "Where a weapon is named, spend its hit; “on” names the enemy's weapon to cancel. If that weapon has no such hit, "
    "take another's."
)
_COSTS = (
    "The best move can depend on which weapons the hits came from. A figure such as −3 is the most, in points, that "
    "the move shown can then cost you."
)


def sheets(
    crib: pd.DataFrame,
    thumbs: pd.DataFrame,
    attacker: Fighter,
    defender: Fighter,
    rulesets: Sequence[Ruleset],
    exchanges: Exchanges = 1,
) -> Block:
    """A sheet for each ruleset, from the tables that `crib` and `rules_of_thumb` gave for the same arguments."""
    made: list[Any] = []
    for (name, title), rules in zip(titles(rulesets).items(), rulesets, strict=True):
        rows = crib[crib["ruleset"] == name]
        if rows.empty:
            made.append(f"There is no crib for {title}. {crib.attrs.get('why_not', {}).get(name, '')}")
            continue
        sheet = stack(
            blocks.heading(f"Crib for {title}: {attacker.name} charges {defender.name}"),
            f"{rules.summary} These moves are for the charge. They give the best odds {_horizon(exchanges)}, if both "
            "sides go on to play their best.",
            _key(rows),
            _first_moves(rows),
            tag('<div class="abreast">{}</div>', stack(*_last_hits(rows))),
            _otherwise(thumbs[thumbs["ruleset"] == name]),
            blocks.note(Solved(rules, attacker, defender).cautions()),
            tag('<p class="downloads">Save every roll as {}</p>', blocks.csv_link(rows, f"crib {title}")),
        )
        made.append(tag('<section class="sheet crib" style="--type:{}pt">{}</section>', _type_size(sheet), sheet))
    return stack(Block(Markup(_STYLE)), *made)


def _type_size(sheet: Block) -> float:
    """The biggest at which it should print on one sheet, going by how many lines each paragraph and row will take."""
    width, height = _PAPER
    letters = []
    for piece in re.split("</(?:p|h3|figcaption|tr)>", sheet.html):
        cells = [len(Markup(cell).striptags()) for cell in re.split("</t[hd]>", piece)]
        letters.append(max(cells) * len(cells))  # a row is as high as its fullest cell

    def needs(size: float) -> float:
        return sum(size * (0.3 + 1.15 * ceil(each * 0.54 * size / width)) for each in letters if each)

    return next((size for size in _TYPE_SIZES if needs(size) <= height), _TYPE_SIZES[-1])


def _horizon(exchanges: Exchanges) -> str:
    return "at the finish" if exchanges == "finish" else f"after {words.for_how_long(exchanges)}"


def _key(rows: pd.DataFrame) -> Block:
    said = [_KEY]
    if (rows["weapon"] + rows["enemy_weapon"]).str.len().any():
        said.append(_WEAPONS)
    if rows["can_cost"].max() >= CLOSE:
        said.append(_COSTS)
    return blocks.note(" ".join(said))


def _first_moves(crib: pd.DataFrame) -> Block:
    """For the likeliest rolls."""
    rows = crib[crib["moment"] == FIRST_MOVE]
    if rows.empty:
        return stack()
    most = _ROWS_ALONE if len(rows) == len(crib) else _ROWS_WITH_OTHERS
    shown = rows[_likeliest(rows, _YOURS, most) & _likeliest(rows, ["enemy"], _COLUMNS)]
    share = shown["chance"].sum() / rows["chance"].sum()
    usual, worst = (shown["average_cost"] @ shown["chance"]) / shown["chance"].sum(), shown["can_cost"].max()
    cost = f"Its moves give up {words.points(usual)} on average, and {words.points(worst)} at most."
    if worst < CLOSE:
        cost = "Each of its moves is as good as the best."
    return stack(
        _table(shown, f"The {rows['side'].iloc[0]} moves first. Look up the hits that each has rolled"),
        blocks.note(f"That covers {words.chance(share)} of the rolls in which both hit. {cost}"),
    )


def _likeliest(rows: pd.DataFrame, hits: list[str], most: int) -> pd.Series:
    chances = rows.groupby(hits, sort=False)["chance"].sum().round(12)
    return pd.Series(rows.set_index(hits).index.isin(chances.nlargest(most).index), rows.index)


def _last_hits(rows: pd.DataFrame) -> Iterator[Block]:
    last = rows[rows["moment"] == LAST_HIT]
    last = last.assign(move=last["move"].str.removesuffix(" N"))  # it is always a normal hit
    by_side = {f"The {side}": group for side, group in last.groupby("side", sort=False)}
    if len(by_side) == 2 and len({_table(group, "").html for group in by_side.values()}) == 1:
        by_side = {"Either side": by_side["The charger"]}
    for who, group in by_side.items():
        caption = f"{who} has the last hit to spend, and it is a normal one. Look up the strikes made so far"
        cancelled = set(group["enemy_weapon"]) - {""}
        if len(cancelled) == 1:  # said once, to save paper
            yield _table(group.assign(enemy_weapon=""), f"{caption}. Block on {cancelled.pop()}")
        else:
            yield _table(group, caption)


def _table(rows: pd.DataFrame, caption: str) -> Block:
    enemy = sorted(rows["enemy"].unique(), key=_fewest_first)
    head = stack(*(tag('<th scope="col">{}</th>', text) for text in ["You ↓ Enemy →", *enemy]))
    body = []
    for (yours, by_weapon), row in rows.groupby(_YOURS, sort=False):
        moves = {cell.enemy: _move(cell) for cell in row.itertuples()}
        cells = stack(*(tag("<td>{}</td>", moves.get(theirs, "–")) for theirs in enemy))
        body.append(
            tag('<tr><th scope="row">{}{}</th>{}</tr>', yours, _small(f"({by_weapon})" if by_weapon else ""), cells)
        )
    return tag(
        '<figure class="table"><figcaption><strong>{}</strong></figcaption><div class="scroll" tabindex="0">'
        "<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div></figure>",
        *(caption, head, stack(*body)),
    )


def _fewest_first(hits: str) -> tuple[int, int]:
    counts = {part[-1]: int(part[:-1]) for part in hits.split()}
    return sum(counts.values()), counts.get("C", 0)


def _move(cell: Any) -> Block:
    move = tag("<strong>{}</strong>", cell.move) if cell.other_kind_gives_up >= _COSTLY else cell.move
    cost = f"\N{NO-BREAK SPACE}−{ceil(100 * cell.can_cost)}" if cell.can_cost >= CLOSE else ""
    weapons = f"{cell.weapon} on {cell.enemy_weapon}" if cell.enemy_weapon else cell.weapon
    return tag("{}{}{}", move, cost, _small(weapons.strip()))


def _small(text: str) -> Block:
    return tag(" <small>{}</small>", text) if text else stack()


def _otherwise(thumbs: pd.DataFrame) -> Block:
    """Each side's best rule of thumb."""
    if thumbs.empty:
        return stack()
    told = []
    for side in ("charger", "defender"):
        best = thumbs.iloc[thumbs[f"as_{side}"].round(9).argmin()]
        told.append(f"The {side}: “{best['rule']}”, which gives up {words.points(best[f'as_{side}'])}.")
    return stack(
        tag("<p><strong>In any other position.</strong> {}</p>", " ".join(told)),
        blocks.note(
            f"Those are averages over every roll, for a player who follows the rule throughout. {HOW_TO_FOLLOW}"
        ),
    )
