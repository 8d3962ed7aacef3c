"""What a told fight says is true of its own dice and conditions."""

import re
from itertools import pairwise

import pytest
from support import reference

import melee
from melee.engine import ATTACKER, DEFENDER
from melee.games.kill_team.game import Condition as KillTeam
from melee.games.mechwarrior.game import Condition as MechWarrior
from melee.games.necromunda.damage import Condition as Of2023
from melee.games.necromunda_1995.game import Condition as Of1995
from melee.games.necromunda_2026.damage import OUT, SERIOUS
from melee.games.necromunda_2026.damage import Condition as Of2026

CIVILIAN = reference("mechwarrior")["Ref Civilian"]  # STR, RFL and WIL 3, skill 0, no armour and no weapon


def stories(a, b, rules, exchanges=1, number=30):
    return [melee.narrate(a, b, rules, exchanges, seed).lines for seed in range(number)]


def first_of(game):
    return next(iter(reference(game).values()))


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        (KillTeam(4, 8), "standing, 4 of 8 Wounds left"),
        (KillTeam(3, 8), "injured, 3 of 8 Wounds left"),
        (KillTeam(0, 8), "incapacitated"),
        (MechWarrior(), "standing, 0 Fatigue, unarmed"),
        (MechWarrior(2, armed=True, prone=True, blind=1), "prone, 2 Fatigue, armed, blind for 1 turn"),
        (
            MechWarrior(blind=2, held=True, chokes=3),
            "standing, 0 Fatigue, unarmed, held, blind for 2 turns, Choke count 3",
        ),
        (MechWarrior(down=True), "down"),
        (Of1995(2), "standing, 2 Wounds left"),
        (Of1995(1), "standing, 1 Wound left"),
        (Of1995(0, 1), "standing, 0 Wounds left, 1 Flesh Wound"),
        (Of1995(0, 2), "standing, 0 Wounds left, 2 Flesh Wounds"),
        (Of2026(2), "standing, 2 Wounds left"),
        (Of2026(1), "standing, 1 Wound left"),
        (Of2026(0), "standing, Injured"),
        (Of2026(0, SERIOUS), "Seriously Injured"),
        (Of2026(0, OUT), "Out of Action"),
    ],
)
def test_a_condition_in_words(condition, words):
    assert str(condition) == words


def test_the_worst_injury_in_a_word():
    conditions = Of1995(1), Of1995(0, 1), Of1995(0, 0, True), Of2026(1), Of2026(0)
    assert [each.injury for each in conditions] == ["standing", "Flesh Wound", "down", "standing", "Injured"]
    assert [Of2023(1).injury, Of2023(0, 1).injury] == ["standing", "Flesh Wound"]


def test_kill_team_tells_who_is_injured_and_the_dice_that_accurate_leaves():
    # One sure strike of 5 leaves the defender 3 of 8, so it is injured in the second exchange.
    recruit = reference("kill-team")["Ref Recruit"]
    a = recruit.replace(A=1, normal=5, traits="Accurate 1")
    b = recruit.replace(W=8, A=3, normal=0, critical=0, traits="Accurate 1")
    lines = melee.narrate(a, b, melee.ruleset("kill-team", play="strike"), 2).lines
    assert [(line.exchange, line.who) for line in lines if "injured" in line.text] == [(2, DEFENDER)]
    assert [line.text for line in lines if line.text.startswith("rolls")] == ["rolls 2 dice"] * 2


def test_a_spent_shock_is_no_strike_set_aside():
    sure, seen = reference("kill-team")["Ref Recruit"].replace(A=2, normal=0, critical=0), set()

    def watch(position):
        seen.add((position.enemy_marks, len(position.enemy_strikes)))
        return "strike"

    shocking, watching = sure.replace(traits="Accurate 2, Severe, Shock"), sure.replace(traits="Accurate 2")
    melee.duel(shocking, watching, melee.ruleset("kill-team", attacker_play="strike", defender_play=watch))
    assert seen == {(("Shock spent",), 0)}


def test_mechwarrior_names_who_won_the_initiative_and_the_level_of_each_wound():
    levels, seen = ["no wound", "Grazing", "Minor", "Serious", "Critical", "Deadly"], set()
    rules = melee.ruleset("mechwarrior-base", wound_step=1, armour_step=1, critical_on=1)
    fighter = CIVILIAN.replace(STR=1, skill=9, armour=2, cover=100, WIL=10)  # so the level is D6 − 1
    for lines in stories(fighter, fighter, rules):
        at = next(at for at, line in enumerate(lines) if line.text == "goes first")
        assert lines[at].who == (sum(lines[at - 1].dice) > sum(lines[at - 2].dice)) == lines[at + 1].who
        for roll, wound in pairwise(lines):
            if roll.text.startswith("Damage"):
                level = roll.dice[0] - 1
                assert levels[level] in wound.text
                assert wound.result == (f"{2 ** (level - 1)} Fatigue" if level else "")
                seen.add(level)
    assert seen == set(range(6))


def test_mechwarrior_tells_whether_a_struggle_succeeds():
    rules, seen = melee.ruleset("mechwarrior-optional", attacker_tactic="grapple-gouge"), set()
    for lines in stories(CIVILIAN.replace(skill=9, WIL=10), CIVILIAN.replace(WIL=10), rules, 2, 12):
        for own, holders, result in zip(lines, lines[1:], lines[2:], strict=False):
            if own.text.startswith("Its roll"):
                assert result.text == ("breaks free" if sum(own.dice) > sum(holders.dice) else "is still held")
                seen.add(result.text)
    assert len(seen) == 2


def test_the_opposed_roll_counts_criticals_and_fumbles_and_names_the_winner():
    fighter, winners = first_of("necromunda-1995").replace(A=4, weapons="", skills=""), set()
    for lines in stories(fighter, fighter, melee.ruleset("necromunda-1995", charge_bonus=0)):
        scores = []
        for roll, following in pairwise(lines):
            if roll.text == "Attack dice":
                criticals, fumbles = max(roll.dice.count(6) - 1, 0), roll.dice.count(1)
                told = re.findall(r"(\d) (critical|fumble)", following.text)
                assert told == [(str(n), name) for n, name in ((criticals, "critical"), (fumbles, "fumble")) if n]
                scores.append(max(roll.dice) + criticals - fumbles)
        lead = scores[0] - scores[1]
        won = [(line.who, int(line.text.split()[-2])) for line in lines if line.text.startswith("wins the roll")]
        assert won == [(ATTACKER if lead > 0 else DEFENDER, abs(lead))] * bool(lead)
        winners.update(won)
    assert {(ATTACKER, 1), (DEFENDER, 1)} <= winners


def test_space_hulk_shows_sums_that_add_up():
    model = first_of("space-hulk").replace(weapons="", dice=1, psi=0)  # −2, and its rank
    for lines in stories(model.replace(rank=3), model.replace(rank=1), "space-hulk-1e", number=6):
        a, b = (line.dice[0] for line in lines if line.dice)
        (scores,) = (line.result for line in lines if " against " in line.result)
        assert scores == f"{a + 1} ({a} + 1) against {b - 1} ({b} − 1)"
