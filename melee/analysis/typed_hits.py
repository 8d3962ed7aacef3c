"""Reading hits as a player types them: "1 critical, 2 normal" or "2 Chainsword hits and a Laspistol crit"."""

import re
from collections.abc import Mapping, Sequence

from melee.engine import Hit, MeleeError
from melee.engine.errors import either, unknown
from melee.games.cells import key, split

_LONGEST = 400
_NUMBERS = {"no": 0, "a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_NUMBER = rf"[0-9]{{1,3}}(?![0-9])|(?:{'|'.join(_NUMBERS)})\b"
_KIND = r"(?:(crit)(?:ical)?s?|(normal)s?)(?: hits?| success(?:es)?)?|hits?|success(?:es)?"
_ITEM = re.compile(rf"(?:({_NUMBER}) ?(?:×|x\b)? ?)?(?:(.*?) )??(?:{_KIND})(?: (?:with|from) (?:an? |the )?(.+))?")
_BETWEEN = re.compile(rf"\b({_KIND}) (?:and |\+ ?)?(?={_NUMBER})")


def read_hits(typed: object, kinds: Sequence[Hit], marks: Sequence[str] = ()) -> tuple[tuple[int, ...], ...]:
    """How many there are of each kind, and whether each of `marks` is named."""
    if isinstance(typed, Mapping):
        typed = [f"{number} {name}" for name, number in typed.items()]
    items = [] if typed is None or key(typed) == "0" else split(typed)
    if sum(map(len, items)) > _LONGEST:
        raise MeleeError(f"it is longer than {_LONGEST} letters. {_example(kinds)}")
    counts, named, vague = [0] * len(kinds), [0] * len(marks), ""
    for item in split(_BETWEEN.sub(r"\1,", key(",".join(items)))):
        if item in map(key, marks):
            named[[*map(key, marks)].index(item)] = 1
            continue
        match = _ITEM.fullmatch(item)
        if not match:
            faces = "" if re.search("[a-z]", item) else " Dice faces won't do, since re-rolls and traits change them."
            more = f" You may add {either(marks)}." if marks else ""
            raise MeleeError(f'"{item}" names no kind of hit.{faces} {_example(kinds)}{more}')
        amount, before, critical, normal, after = match.groups()
        number = 1 if amount is None else _NUMBERS[amount] if amount in _NUMBERS else int(amount)
        if number:
            counts[_place(before or after or "", bool(critical), kinds)] += number
            vague = vague if critical or normal or before or after else item
    if vague and any(number for number, kind in zip(counts, kinds, strict=True) if kind.critical):
        raise MeleeError(f'"{vague}" may or may not count the criticals. {_example(kinds)}')
    return tuple(counts), tuple(named)


def weapon_of(kind: Hit) -> str:
    """A hit is named by its weapon, if at all, and then one word."""
    return kind.name.rpartition(" ")[0]


def _place(weapon: str, critical: bool, kinds: Sequence[Hit]) -> int:
    places = {weapon_of(kind): place for place, kind in enumerate(kinds) if kind.critical == critical}
    fits = [name for name in places if key(name) == weapon] or [name for name in places if weapon in key(name)]
    if len(fits) == 1:
        return places[fits[0]]
    if fits:
        raise MeleeError(f"say which weapon each hit is from: {either(fits)}. {_example(kinds)}")
    problem = unknown("weapon in this fighter's hands", weapon, places) if any(places) else f'"{weapon}" is not read.'
    raise MeleeError(f"{problem} {_example(kinds)}")


def _example(kinds: Sequence[Hit]) -> str:
    first, last = "", ""
    if len(kinds) > 2:
        first, last = f"{weapon_of(kinds[0])} ", f"{weapon_of(kinds[-1])} "
    return f'Type the hits like "1 {first}critical, 2 {last}normal", or "none".'
