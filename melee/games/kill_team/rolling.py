"""Rolling a weapon's dice, and keeping its successes."""

from typing import NamedTuple

from melee.engine import Side, Step, count, in_order, say, step
from melee.games.cells import number_of
from melee.games.wording import counted

Traits = tuple[str, ...]


class Kept(NamedTuple):
    criticals: int
    normals: int


def roll(side: Side, dice: int, hit: int, injured: bool, traits: Traits) -> Step[Kept]:
    """A fighter's successes, with every optional trait used in full."""
    accurate = min(number_of(traits, "Accurate"), dice)
    need = min(hit + injured, 6)
    lines = [say(side, "is injured, so its Hit stat is 1 worse")] if injured else []
    if accurate:
        lines.append(
            say(side, f"keeps {counted(accurate, 'die', 'dice')} unrolled", detail="Accurate, a normal success each")
        )
    if accurate == dice:
        return in_order(*lines, _retain(side, Kept(0, 0), accurate, 0, traits))
    rolled = _roll_and_reroll(dice - accurate, need, traits)
    return in_order(*lines, say(side, f"rolls {counted(dice - accurate, 'die', 'dice')}"), rolled).then(
        lambda kept: _retain(side, kept, accurate, dice - accurate - sum(kept), traits)
    )


def _throw(label: str, dice: int, need: int, lethal: int, by_face: bool = False) -> Step[tuple[int, ...]]:
    """Gives the criticals, the normal successes and then the fails: all together, or `by_face`."""
    fails = need - 1 if by_face else 1
    places = [2 + (face - 1) * by_face if face < need else int(face < lethal) for face in range(1, 7)]
    die = tuple(tuple(int(place == each) for each in range(2 + fails)) for place in places)
    needs = f"{need}+, Lethal {lethal}+" if lethal < 6 else f"{need}+"
    return count(f"{label} ({needs})", [die] * dice, _tell)


def _tell(counts: tuple[int, ...]) -> str:
    kinds = zip(("critical", "normal"), counts, strict=False)
    return ", ".join(f"{number} {kind}" for kind, number in kinds if number) or "no successes"


@step
def _roll_and_reroll(dice: int, need: int, traits: Traits) -> Step[Kept]:
    lethal = number_of(traits, "Lethal", 6)
    used = ["Relentless"] if "Relentless" in traits else [name for name in ("Ceaseless", "Balanced") if name in traits]

    def sort_out(counts: tuple[int, ...]) -> tuple[Kept, int]:
        criticals, normals, *fails = counts
        allowed = {"Relentless": sum(fails), "Ceaseless": max(fails), "Balanced": 1}
        again = sum(allowed[name] for name in used)
        return Kept(criticals, normals), min(again, sum(fails))

    def reroll(first: tuple[Kept, int]) -> Step[Kept] | Kept:
        kept, again = first
        if not again:
            return kept
        thrown = _throw(f"Rolled again for {' and '.join(used)}", again, need, lethal)
        return thrown.then(lambda new: Kept(kept.criticals + new[0], kept.normals + new[1]))

    return _throw("To hit", dice, need, lethal, "Ceaseless" in used).then(sort_out).then(reroll)


def _retain(side: Side, rolled: Kept, accurate: int, fails: int, traits: Traits) -> Step[Kept]:
    """A die is retained only once, so no trait here acts on what another has made."""
    criticals, normals, lines = rolled.criticals, rolled.normals + accurate, []
    if rolled.criticals:
        if "Rending" in traits and rolled.normals:
            criticals, normals = criticals + 1, normals - 1
            lines.append(say(side, "uses Rending", detail="a normal success becomes critical"))
        if "Punishing" in traits and fails:
            normals += 1
            lines.append(say(side, "uses Punishing", detail="a fail becomes a normal success"))
    elif "Severe" in traits and normals:
        criticals, normals = 1, normals - 1
        lines.append(say(side, "uses Severe", detail="a normal success becomes critical"))
    return in_order(*lines, Kept(criticals, normals))
