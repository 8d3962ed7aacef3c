"""`why` against cases worked by hand, and against what is counted in told fights."""

import re
from collections import Counter

import numpy as np
import pytest

import melee
from melee.ask.question import Dice
from melee.questions import Duel


def expected(table):
    return {(row.side, row.label, row.outcome): row.expected for row in table.itertuples()}


def test_one_exchange_by_hand(pair):
    assert expected(melee.why(*pair, "cudgels")) == pytest.approx(
        {
            ("attacker", "To hit (4+)", "dice"): 2,
            ("attacker", "To hit (4+)", "successes"): 1,
            ("attacker", "Dodge (5+)", "dice"): 1,
            ("attacker", "Dodge (5+)", "successes"): 1 / 3,
        }
    )


def test_the_finish_by_hand(pair):
    """A die kills 1 time in 3. So Bob lives through a turn 4 times in 9, and Ann 2 in 3."""
    turns = 1 / (1 - 4 / 9 * 2 / 3)
    found = expected(melee.why(*pair, "cudgels", "finish"))
    assert found["attacker", "To hit (4+)", "dice"] == pytest.approx(2 * turns)
    assert found["defender", "To hit (4+)", "dice"] == pytest.approx(4 / 9 * turns)
    assert found["defender", "Dodge (5+)", "successes"] == pytest.approx(4 / 9 * turns / 6)


def test_opposed_rolls_belong_to_their_sides():
    roster = melee.load_fighters("space-hulk")
    found = expected(melee.why(roster["Purestrain Genestealer"], roster["Terminator"], "space-hulk-3e"))
    assert found["attacker", "Assault dice", "dice"] == 3
    assert found["attacker", "Assault dice", "highest"] == pytest.approx(119 / 24)
    assert found["defender", "Assault die", "highest"] == pytest.approx(3.5)


@pytest.mark.parametrize("name", melee.rulesets()["name"])
def test_it_agrees_with_counts_from_told_fights(name):
    roster = melee.load_fighters(melee.ruleset(name).game.name)
    a, b = (roster.with_role("regular") or list(roster.values()))[:2]
    duel, dice, trials = Duel(a, b, name, 2), Dice(1, tell=True), 600
    counts = []
    for _ in range(trials):
        counts.append(seen := Counter())
        for line in duel.play(dice).lines:
            if line.who is None:
                seen[line.text, "dice"] += len(line.dice)
                for part in line.result.split(", "):
                    number, thing = re.fullmatch(r"(?:(\d+) (?:× )?)?(.*)", part).groups()
                    seen[line.text, "hits" if thing == "hit" else thing] += int(number or 1)
    table = melee.why(a, b, name, 2)
    exact = table.groupby(["label", "outcome"])["expected"].sum()
    checked = [key for key in exact.index if key[1] in ("dice", "hits", "wounds", "not saved", "Flesh Wound")]
    assert checked and table.query("outcome == 'dice'")["expected"].sum() > 0
    for key in checked:
        sample = np.array([each[key] for each in counts])
        assert sample.mean() == pytest.approx(exact[key], abs=(5 * sample.std() + 0.2) / trials**0.5), key


def test_it_counts_how_often_each_choice_is_taken():
    roster = melee.load_fighters("kill-team")
    a, b = list(roster.values())[:2]
    striking = melee.why(a, b, melee.ruleset("kill-team", play="strike")).query("label == 'spends a hit'")
    assert len(striking) and not striking["outcome"].str.contains("block").any()
    assert melee.why(a, b, "kill-team")["outcome"].str.contains("block").any()
