"""Told Necromunda fights use the words of the rules, and give a reason for every roll that is left out."""

import re

import pytest
from games.necromunda_rig import ALL, blade, dummy, fighter, pistol, unarmed

import melee


def told(attacker, defender, name, seeds=25, **options):
    rules = melee.ruleset(name, **options)
    a, b = attacker.replace(name="Ash"), defender.replace(name="Bo")
    return "\n".join(repr(melee.narrate(a, b, rules, seed=seed)) for seed in range(seeds))


def test_a_showdown_critical_is_called_one_and_wounds_with_no_roll():
    story = told(fighter(A=3), dummy(W=10), "showdown")
    criticals = re.findall(r"Ash lands a critical hit: Blade \(S 3, D 1\)\n +(.*)", story)
    assert set(criticals) == {"Wounds with no roll"}
    assert len(criticals) == sum(line.count("[6]") for line in story.splitlines() if "To hit (4+)" in line)
    assert "natural 6" not in story


def test_a_critical_of_the_port_rolls_to_wound():
    story = told(fighter(A=3), dummy(W=10), "kill-team-port")
    assert set(re.findall(r"Ash lands a critical hit: .*\n +(To wound|\w+)", story)) == {"To wound"}


def test_a_natural_6_is_told_only_where_it_matters():
    assert "natural 6" not in told(fighter(A=3), dummy(), "necromunda-2023")
    story = told(fighter(blade("Power, Shock"), A=3), dummy(save=2), "necromunda-2023")
    assert (
        "Ash lands a natural 6: Blade (S 3, D 2)\n    Wounds with no roll\n    No save: the hit ignores armour" in story
    )
    assert "critical" not in story


@pytest.mark.parametrize("name", ALL)
def test_every_hit_is_followed_by_its_rolls_and_none_lands_after_out_of_action(name):
    story = told(fighter(pistol("Rapid Fire (1), Sever"), blade("Sever"), A=4), dummy(), name)
    assert set(re.findall(r"Ash lands .*\n +(\w+)", story)) <= {"To", "Firepower", "Wounds"}
    after = re.findall(r"Bo is now: Out of Action\n(.*)", story)
    assert after and not any("Ash lands" in line or "Firepower" in line for line in after)


@pytest.mark.parametrize(
    ("attacker", "defender", "name", "options", "words"),
    [
        (fighter(blade("Disarm"), A=3), dummy(W=10), "necromunda-2023", {}, "Bo is disarmed, and reacts"),
        (fighter(blade("Entangle"), A=3), dummy(W=10), "batches", {}, "Bo is entangled (−2 to hit)"),
        (dummy(), dummy(skills="Counter-attack"), "initiative", {}, "Bo gains 2 dice from Counter-attack, and reacts"),
        (fighter(), dummy(), "batches", {"from_behind": True}, "Ash charges from behind\n  Ash has a pool of 2 dice"),
        (fighter(A=3), dummy(), "necromunda-2023", {}, "Ash delivers the coup de grâce\n  Bo is now: Out of Action"),
        (fighter(blade(accuracy=1), pistol()), dummy(), "necromunda-2023", {}, "To hit (2 at 3+, then 1 at 4+)"),
        (fighter(WS=2), dummy(), "opposed", {}, "Ash adds 6 to its highest die: 5 for WS 2+, 1 for the charge"),
        (unarmed(WS=6, A=3), dummy(), "showdown", {"improbable": True}, "no hits, 1 to be confirmed"),
        (fighter(A=3), dummy(), "showdown", {"critical": "two-wound-rolls"}, "a critical hit, which is 2 hits"),
        (fighter(blade(AP=-1), A=3), dummy(save=6), "batches", {}, "No save: the AP cancels it"),
        (fighter(A=3), dummy(skills="Refractor Field"), "batches", {}, "Field save (5+)"),
    ],
)
def test_wording(attacker, defender, name, options, words):
    assert words in told(attacker, defender, name, 10, **options)
