"""Willem's proposals for charges, two-handed weapons and empty pistols. We take each to claim that it does its job."""

from collections import Counter
from itertools import count
from typing import Any

from melee.analysis.claims.judge import Judge, points
from melee.analysis.claims.ledger import Claim, verdict
from melee.analysis.measures import NOTHING, mean
from melee.analysis.shown import percent
from melee.games.necromunda.analysis.brawls import brawl
from melee.games.necromunda.analysis.charges import charge
from melee.games.necromunda.analysis.showdown_claims import NOTICEABLE, REBUILT, SHOWDOWN, TODAY
from melee.games.ruleset import Ruleset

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
