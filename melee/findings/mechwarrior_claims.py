"""What follows from the text of MechWarrior's "Optional Melee Rules", which gives no odds of its own."""

from collections.abc import Mapping
from itertools import pairwise, product
from math import isclose
from typing import Any

from melee.ask.duel import duel
from melee.ask.odds import percent
from melee.engine import ATTACKER, DEFENDER
from melee.engine.exact.fold import chances
from melee.findings.claims import Claim, verdict
from melee.findings.secret_tactics import TIE, Match
from melee.games.mechwarrior.blow import Blow, Body, Wounding, land
from melee.games.mechwarrior.game import in_hand
from melee.games.mechwarrior.options import PLAIN, TACTICS
from melee.games.mechwarrior.rounds import initiative, reach_bonus
from melee.model import folders
from melee.model.registry import ruleset
from melee.rosters.load import load_fighters

Roster = Mapping[str, Any]
OPTIONAL = "mechwarrior-optional"
BY = '"Optional Melee Rules", as we read it'
ASSUMED = "The base rules, which are our assumption"
FUMBLE = 0.01
"""The chance of a natural 2."""


def claims() -> list[Claim]:
    roster = load_fighters("mechwarrior", folders.SHIPPED / "data" / "mechwarrior")
    return [
        _a_trade(roster, "all-out", "All-out Attack is a trade: 2D6 more damage for being 4 easier to hit."),
        _a_trade(roster, "wild-swing", "Wild Swing is a trade: 1D6 more damage for 1 Fatigue."),
        *(claim(roster) for claim in (_defence, _reach, _fumbles, _sore_fists, _choke)),
    ]


def _points(edge: float) -> str:
    return f"{100 * abs(edge):.1f} points"


def _a_trade(roster: Roster, tactic: str, says: str) -> Claim:
    rules = ruleset(OPTIONAL)
    gains = {(a, b): Match(roster[a], roster[b], rules).gain(tactic) for a, b in product(roster, repeat=2)}
    guns = {name for name, fighter in roster.items() if any("Ranged" in each.traits for each in fighter.weapons)}
    no_gun = {pair: gain for pair, gain in gains.items() if pair[0] not in guns}

    def a_trade(found: Mapping[Any, float]) -> bool:
        return min(found.values()) < -TIE and max(found.values()) > TIE

    def extreme(pair: tuple[str, str]) -> str:
        return f"{pair[0]} against {pair[1]} {'gains' if gains[pair] > 0 else 'loses'} {_points(gains[pair])} of edge"

    ranked = sorted(gains, key=gains.__getitem__)
    return Claim(
        BY,
        says,
        f"{TACTICS[tactic].title} is neither always better nor always worse than a plain attack, over every pairing of "
        "the shipped fighters, to the finish, against an enemy that makes plain attacks.",
        (
            f"It is better in {sum(gain > TIE for gain in gains.values())} of {len(gains)} pairings, and in "
            f"{sum(gain > TIE for gain in no_gun.values())} of the {len(no_gun)} where its user has no gun.",
            f"At best, {extreme(ranked[-1])}. At worst, {extreme(ranked[0])}.",
        ),
        verdict(a_trade(gains)),
        rests_on=f"{ASSUMED}, our invented fighters, and our ruling that a gun used in a manoeuvre is a club.",
        readings=(("Only fighters without a gun count.", verdict(a_trade(no_gun))),),
    )


def _defence(roster: Roster) -> Claim:
    rules, defender = ruleset(OPTIONAL), roster["Infantry trooper"]

    def most_wins(**sections: bool) -> tuple[float, str, str]:
        return max(
            (
                duel(defender, enemy, rules.replace(attacker_tactic=tactic, **sections), "finish").attacker_wins,
                tactic,
                name,
            )
            for tactic in ("block", "dodge")
            for name, enemy in roster.items()
        )

    wins, tactic, enemy = most_wins()
    without = most_wins(fumbles=False, armoured_melee=False)[0]
    return Claim(
        BY,
        "Block and Dodge deal no damage, so in a duel they win only by the enemy's fumbles or sore fists.",
        f"An {defender.name} that only blocks or dodges can beat some shipped fighter, but none once fumbles and "
        "armoured melee are switched off.",
        (
            f"Its best chance is {percent(wins)}, with {TACTICS[tactic].title} against the {enemy}.",
            f"With those two sections off, its best chance is {percent(without)}.",
        ),
        verdict(wins > 0 and without == 0),
        rests_on=f"{ASSUMED}, and a duel. In a larger fight, buying time for a friend is worth something.",
    )


def _reach(roster: Roster) -> Claim:
    knifer = roster["Street thug"]
    arms = {name: in_hand(knifer.replace(weapon=name), True, PLAIN) for name in knifer.armoury}
    knife, sword = arms["Knife"], arms["Sword"]
    first = {
        confined: chances(initiative(reach_bonus(knife, sword, confined), reach_bonus(sword, knife, confined)))[
            ATTACKER
        ]
        for confined in (True, False)
    }
    bare = [reach_bonus(None, enemy, confined) for enemy in (None, *arms.values()) for confined in (True, False)]
    return Claim(
        BY,
        "A knife beats a sword to the +2 in a confined space, and loses it in the open. Bare hands never get it, even "
        "in a hold.",
        "At equal skill the knife goes first more often than not in a confined space, and less often in the open. Bare "
        "hands get no bonus against anything, in the open or in a confined space, which is what a hold counts as.",
        (
            f"The knife goes first in {percent(first[True])} of rounds in a confined space, and in "
            f"{percent(first[False])} in the open.",
            f"Bare hands get the +2 in {sum(map(bool, bare))} of {len(bare)} cases.",
        ),
        verdict(first[True] > 0.5, first[False] < 0.5, not any(bare)),
        rests_on="Initiative on 2d10, which is our assumption, and our invented lengths for the weapons.",
    )


def _fumbles(roster: Roster) -> Claim:
    """The enemy blocks with bare hands, so whatever happens to the attacker is its own doing."""
    rules, enemy = ruleset(OPTIONAL, defender_tactic="block"), roster["Technician"]

    def after_a_fumble(weapon: str) -> tuple[float, float]:
        odds = duel(enemy.replace(weapon=weapon), enemy, rules)
        dropped = sum(p for (mine, _), p in odds.ends.items() if not (mine.armed or mine.down))
        return dropped / FUMBLE, odds.attacker_hurt / FUMBLE

    found = {weapon: after_a_fumble(weapon) for weapon in ("Sword", "Pistol")}
    thirds = {weapon: [isclose(share, 1 / 3) for share in shares] for weapon, shares in found.items()}
    return Claim(
        BY,
        "An armed attacker's fumble drops the weapon one time in three, and hits the attacker one time in three.",
        "Of the fumbles of an attacker with a sword, a third leave it unarmed and a third leave it hurt.",
        tuple(
            f"With a {weapon.lower()}, {percent(dropped)} of fumbles drop it and {percent(hurt)} hurt the attacker."
            for weapon, (dropped, hurt) in found.items()
        ),
        verdict(*thirds["Sword"]),
        rests_on=f"Our assumption that a fumble is a natural 2, which is {percent(FUMBLE, 0)} of attacks.",
        readings=(
            ("Firing a gun counts too. Its fumble is only a misfire.", verdict(*thirds["Sword"], *thirds["Pistol"])),
        ),
    )


def _sore_fists(roster: Roster) -> Claim:
    rules, striker = ruleset(OPTIONAL, defender_tactic="block", fumbles=False), roster["Bar brawler"]
    hurt = {AV: duel(striker, striker.replace(armour=AV, cover=100), rules).attacker_hurt for AV in (4, 3)}
    return Claim(
        BY,
        "A fighter with no armour hurts itself on AV 4, but not on AV 3.",
        f"A {striker.name} throws one punch at an enemy that is armoured all over and only blocks, with no fumbles.",
        tuple(f"On AV {AV} it is hurt {percent(chance)} of the time." for AV, chance in hurt.items()),
        verdict(hurt[4] > 0, hurt[3] == 0),
        rests_on="Our ruling that only an unarmed blow counts. How often it hits is our assumption.",
    )


def _choke(roster: Roster) -> Claim:
    choker, victim, options = roster["Technician"], roster["Bar brawler"], ruleset(OPTIONAL).options
    body = Body(DEFENDER, victim.armour, victim.cover, victim.RFL, victim.WIL)

    def knocks_out(count: int, harder: int = 0) -> float:
        numbers = (options.test_number + harder, options.wound_step, options.armour_step, options.critical_on)
        harms = chances(land(Blow(0, 1, choker.STR, chokes=count), body, Wounding(*numbers, options.criticals)))
        return sum(p for (_, harm), p in harms.items() if harm.knocked_out)

    by_count = [knocks_out(count) for count in range(1, 6)]
    rises = all(later > earlier for earlier, later in pairwise(by_count))
    by_one = all(isclose(chance, knocks_out(1, harder)) for harder, chance in enumerate(by_count))
    return Claim(
        BY,
        "Each Choke in a row makes the Knockout test 1 harder.",
        "Each further Choke that lands knocks out more often, and just as often as if the test needed 1 more.",
        (
            f"A {choker.name}'s first {len(by_count)} Chokes, if they land, knock out a {victim.name} "
            f"{', '.join(percent(chance, 0) for chance in by_count[:-1])} and {percent(by_count[-1], 0)} of the time.",
        ),
        verdict(rises, by_one),
        rests_on=f"{ASSUMED}, and our rulings that a Choke which misses still counts, and that any wound from one "
        "causes the test.",
    )
