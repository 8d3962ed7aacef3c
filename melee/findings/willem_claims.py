"""Willem's claims, and the variants of a rule that they are tried on."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any, NamedTuple

from melee.ask.brawl import brawl
from melee.ask.charge import charge
from melee.ask.odds import percent
from melee.design.measures import NOTHING, mean
from melee.findings.claims import Claim, Judge, points, verdict
from melee.findings.showdown_claims import NOTICEABLE, REBUILT, SHOWDOWN, TODAY
from melee.model.options import Option
from melee.model.profiles import Fighter
from melee.model.ruleset import Ruleset

# The variants of a strike-or-block rule, in a player's words.


def _gaining(skill: str) -> Callable[[Any], Fighter]:
    return lambda fighter: fighter.replace(skills=[*fighter.skills, skill])


class Variant(NamedTuple):
    label: str
    by: str = ""
    given: str = ""
    """What the roster's fighters are given, with and without the variant, where few would otherwise feel it."""
    give: Callable[[Any], Fighter] = lambda fighter: fighter


_KNOWN = {
    ("blocks", "unspent"): Variant("Only unspent hits can be blocked", "our other reading"),
    ("critical", "two-wound-rolls"): Variant("A critical is two wound rolls", "the earlier version"),
    ("unarmed", "strength"): Variant("Unarmed is −1 Strength", "Willem"),
    ("bionic_arm", True): Variant("Bionic Arm lifts unarmed's −1", "Willem", "a Bionic Arm", _gaining("Bionic Arm")),
    ("empty_hands", True): Variant("+1 die for empty hands", "Willem"),
    ("pistol_accuracy", True): Variant("Pistols get their accuracy", "Willem"),
    ("bulging_biceps", True): Variant(
        "Bulging Biceps lifts Unwieldy's −1", "Willem", "Bulging Biceps", _gaining("Bulging Biceps")
    ),
    ("improbable", True): Variant("Improbable hits at 7+", "Willem", "WS 6+", lambda fighter: fighter.replace(WS=6)),
    ("versatile", "halts"): Variant("Versatile halts the charge", "the reading that Willem feared"),
    ("versatile", "off"): Variant("No Versatile rule", "for comparison"),
    ("versatile_pistols", True): Variant("Pistols count as Versatile", "Willem"),
    ("marksman", True): Variant("Marksman widens a pistol's criticals", "Willem", "Marksman", _gaining("Marksman")),
}


def of(rules: Ruleset) -> Iterator[tuple[str, Any, Variant]]:
    """Each other value of each option that is a rule, but for the charge bonus."""
    for option in rules.declared:
        if option.name != "charge_bonus" and option.search != ():
            now = rules.options[option.name]
            for value in option.searched:
                if value != now:
                    yield option.name, value, _variant(option, now, value)


def _variant(option: Option, now: Any, value: Any) -> Variant:
    if (option.name, value) in _KNOWN:
        return _KNOWN[option.name, value]
    if undone := _KNOWN.get((option.name, now)):
        return undone._replace(label=f"Undo “{undone.label}”")
    return Variant(f"{option.meaning[0].upper()}{option.meaning[1:]}: {option.cell.show(value)}")


# Willem's proposals for charges, two-handed weapons and empty pistols. We take each to claim that it does its job.


BY = "Willem, as we read his proposal"
AIM = "The proposal is his. What it is meant to do is our reading."
D3, HALF_AGAIN = "plus-d3", "one-and-a-half"


def longer_charges(judge: Judge) -> Claim:
    fighters: list[Any] = judge.scorer.fighters
    moves = Counter(each.M for each in fighters if each.M)
    plain = fighters[0].replace(skills=())

    def arrives_first(move: int, gap: int, charge_range: str) -> float:
        fighter = plain.replace(M=move)
        return charge(fighter, fighter, TODAY, gap, charge_range).attacker_charges

    def sure_from(move: int, charge_range: str) -> int:
        return next(gap for gap in count(move) if arrives_first(move, gap + 1, charge_range) < 1 - NOTHING)

    def gamble(move: int, charge_range: str) -> float:
        return mean(arrives_first(move, gap, charge_range) for gap in (move + 2, move + 3))

    sure = {move: (sure_from(move, D3), sure_from(move, HALF_AGAIN)) for move in sorted(moves)}
    risky = {move: (gamble(move, D3), gamble(move, HALF_AGAIN)) for move in sure}
    surer = all(new > old for old, new in sure.values())
    return Claim(
        BY,
        "A charge of M and half M, in place of M + D3, lets fighters close from further away.",
        "For each M on the roster, a charge is sure to arrive from further than today. And from the two gaps at which "
        "today's charge is a gamble, the fighter that declares it on its twin is more often the one that arrives.",
        tuple(
            f'With M {move}, as {moves[move]} of the roster have, a charge is sure from {sure[move][1]}", against '
            f'{sure[move][0]}" today. From {move + 2}" and {move + 3}" it arrives {percent(new)} of the time, against '
            f"{percent(old)}."
            for move, (old, new) in risky.items()
        ),
        verdict(surer, *(new > old + NOTHING for old, new in risky.values())),
        given=f"{AIM} Half M is rounded down. The two declare charges in turn, and nobody shoots or waits.",
        readings=(("Only a charge that is sure to arrive counts.", verdict(surer)),),
    )


def sweeping_blows(judge: Judge) -> Claim:
    specialists: list[Any] = judge.scorer.roster.with_role("specialist")
    wielders = [each for each in specialists if each.wields("Unwieldy")]
    regular: Any = judge.scorer.roster.with_role("regular")[0]

    def edge(wielder: Any, rules: Ruleset, sweeping: bool) -> float:
        charging = brawl([wielder], [regular, regular], rules, "finish", sweeping=sweeping)
        charged = brawl([regular, regular], [wielder], rules, "finish", sweeping=sweeping)
        return (charging.edge - charged.edge) / 2

    def edges(rules: Ruleset) -> dict[str, tuple[float, float]]:
        return {each.name: (edge(each, rules, sweeping=False), edge(each, rules, sweeping=True)) for each in wielders}

    def gains(found: dict[str, tuple[float, float]]) -> list[bool]:
        return [after - before >= NOTICEABLE for before, after in found.values()]

    found = edges(SHOWDOWN)
    return Claim(
        BY,
        "Sweeping blows, on every enemy at once, would do much for an outnumbered fighter with an Unwieldy weapon.",
        f"Under Rule #1, each specialist with such a weapon gains {points(NOTICEABLE)} of edge or more against two "
        f"regulars ({regular.name}), to the finish and averaged over charging and being charged.",
        tuple(
            f"{name} has an edge of {percent(before)} when it splits its dice, and {percent(after)} when it sweeps."
            for name, (before, after) in found.items()
        ),
        verdict(*gains(found)),
        rests_on=f"{REBUILT} Our reading of a sweep, as the whole pool against each enemy, and our rule for a mob.",
        given=AIM,
        readings=(("Sweeping blows are added to the 2023 rules.", verdict(*gains(edges(TODAY)))),),
    )


def pistol_whipping(judge: Judge) -> Claim:
    fighters: list[Any] = judge.scorer.fighters
    pairs = [
        (each, each.replace(weapons=[weapon for weapon in each.weapons if not weapon.sidearm]))
        for each in fighters
        if each.wields("Sidearm")
    ]

    def worths(rules: Ruleset) -> list[float]:
        """The edge over a twin with no pistol: with the pistol dropped, used as a club, and loaded."""
        empty = rules.replace(empty_pistols=True)
        return [
            (judge.average(each, pairs, "edge") - judge.average(each, [pair[::-1] for pair in pairs], "edge")) / 2
            for each in (empty, empty.replace(pistol_whip=True), rules)
        ]

    def parts(dropped: float, club: float, loaded: float) -> tuple[bool, bool]:
        return club > dropped + NOTHING, club < loaded - NOTHING

    dropped, club, loaded = worths(SHOWDOWN)
    return Claim(
        BY,
        "Pistol-whipping keeps an empty pistol of some use, though less than a loaded one.",
        "Under Rule #1, over one exchange against its twin with no pistol, a fighter that clubs with an empty pistol "
        "does better than one that drops it, and worse than one that can fire it.",
        (
            f"Over the {len(pairs)} fighters that carry one, and charging and being charged, a pistol is worth "
            f"{points(dropped)} of edge when dropped, {points(club)} as a club and {points(loaded)} when loaded.",
        ),
        verdict(*parts(dropped, club, loaded)),
        rests_on=f"{REBUILT} A pistol's blow is one die at the wielder's Strength, with no unarmed penalty.",
        given=AIM,
        readings=(("Pistol-whipping is added to the 2023 rules.", verdict(*parts(*worths(TODAY)))),),
    )


CLAIMS = (longer_charges, sweeping_blows, pistol_whipping)
