"""Fighters so plain that their Necromunda fights can be worked by hand."""

from fractions import Fraction

import pytest

import melee
from melee.games.necromunda.fighter import Fighter, Weapon
from melee.model.profiles import columns

REACTING = ("necromunda-2023", "initiative")
STEPPING = (*REACTING, "batches")
"""The rulesets in which Step Aside, Counter-attack, Disarm and Entangle act."""
ROLLING = (*STEPPING, "kill-team-port", "showdown")
"""Those with a roll to hit."""
ALL = (*ROLLING, "opposed")

HALF = Fraction(1, 2)


def d6(faces):
    """The chance of so many faces of a D6."""
    return Fraction(faces, 6)


def about(chance):
    return pytest.approx(float(chance), abs=1e-12)


def blade(traits="", name="Blade", **cells):
    """S, AP 0, D 1 unless told."""
    cells = {"S": "S", "AP": 0, "D": 1, "traits": traits} | cells
    return Weapon(name=name, **{header: columns(Weapon)[header].cell.read(text) for header, text in cells.items()})


def pistol(traits="", name="Pistol", **cells):
    return blade(f"Sidearm, {traits}", name, **{"S": 3} | cells)


def stick(traits=""):
    """A weapon that never hits."""
    return blade(traits, "Stick", accuracy=-5)


def unarmed(**cells):
    """WS 4+, S 3, T 3, W 1, I 4+, A 1 and no armour unless told."""
    return Fighter(name="Fighter", WS=4, S=3, T=3, W=1, I=4, A=1, save=7).replace(**cells)


def fighter(*weapons, **cells):
    """With one blade unless told. Each die hits half the time, and each hit wounds its like half the time."""
    return unarmed(weapons=weapons or [blade()], **cells)


def dummy(traits="", **cells):
    """A fighter that never hits back."""
    return fighter(stick(traits), **cells)


def fight(attacker, defender, name, exchanges=1, **options):
    """A duel with no charge bonus unless told."""
    return melee.duel(attacker, defender, melee.ruleset(name, **{"charge_bonus": 0} | options), exchanges)


def down(odds):
    """The chance that the defender is down."""
    return odds.attacker_wins + odds.both_down


def hurt(odds):
    return odds.defender_hurt


def lone_die(attacker, defender, name, **options):
    """A duel of two one-die fighters of equal WS in which the attacker lands one hit at most.

    In `opposed` it is 5 behind, so that only its 6 against a 1 (which gives it 1 more) wins, and by 1.
    """
    return fight(attacker, defender, name, **{"charge_bonus": -5 * (name == "opposed")} | options)


def per_die(name, rolled=HALF, unrolled=1):
    """The chance of a result from one die at WS 4+, given its chance from a hit that rolls to wound and one that
    wounds with no roll."""
    if name == "opposed":
        return d6(1) * d6(1) * rolled
    return d6(2) * rolled + d6(1) * (unrolled if name == "showdown" else rolled)
