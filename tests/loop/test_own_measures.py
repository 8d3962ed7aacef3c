"""A designer's own measures and guidelines."""

import math

import pytest
from support import few

import melee
from melee import guidelines


def declare(**settings):
    @melee.measure("armour matters", guideline="Kit counts", **settings)
    def armour(rules, roster):
        """What a 4+ save adds to a ganger that is charged by its twin."""
        ganger = roster["Ref Ganger"]
        bare, clad = (melee.duel(ganger, ganger.replace(save=save), rules).edge for save in ("-", "4+"))
        return bare - clad

    return armour


def test_it_is_a_column_with_a_guideline_of_its_own():
    armour = declare(at_least=0.01)
    (row,) = melee.scorecard(roster=few(), rulesets="batches").to_dict("records")
    assert row["armour matters"] == armour(melee.ruleset("batches"), {"Ref Ganger": few()[1]}) > 0.01
    assert row["guideline_5"]
    assert guidelines.GUIDELINES[5] == "Kit counts"


@pytest.mark.parametrize("line", ['"armour matters" = 0.9', 'Armour_Matters = { min = "90%" }'])
def test_a_file_changes_its_threshold(tmp_path, line):
    declare(at_least=0.01)
    (tmp_path / "limits.toml").write_text(line, encoding="utf-8")
    card = melee.scorecard(roster=few(), rulesets="batches", thresholds=tmp_path / "limits.toml")
    assert not card["guideline_5"][0]
    assert any("armour matters" in clause for clause in guidelines.misses(card.iloc[0], tmp_path / "limits.toml"))


def test_it_can_join_one_of_the_four():
    assert melee.scorecard(roster=few(), rulesets="necromunda-2023")["guideline_1"][0]
    melee.measure("never", guideline=1, at_most=0)(lambda rules, roster: 1)
    card = melee.scorecard(roster=few(), rulesets="necromunda-2023")
    assert not card["guideline_1"][0] and "guideline_5" not in card


def test_a_rule_file_declares_one(folder):
    with (folder / "house_rules.py").open("a", encoding="utf-8") as file:
        file.write('import melee\n@melee.measure("size", at_most=3)\ndef size(rules, roster): return len(roster)')
    card = melee.scorecard(roster=few(), rulesets="batches")
    assert card["size"][0] == 4 and not card["guideline_5"][0]


def test_one_for_another_game_does_not_apply():
    declare(at_least=0.01, game="necromunda")
    assert math.isnan(melee.scorecard("space-hulk", rulesets="space-hulk-3e")["armour matters"][0])


@pytest.mark.parametrize(
    ("function", "said"),
    [(lambda rules, roster: "high", "gave a str"), (lambda rules, roster: roster["Nobody"], "failed under batches")],
)
def test_a_slip_in_one_names_it(function, said):
    melee.measure("mine")(function)
    with pytest.raises(melee.MeleeError, match=f'"mine" {said}'):
        melee.scorecard(roster=few(), rulesets="batches")


def test_any_rule_can_be_the_baseline():
    card = melee.scorecard(roster=few(), rulesets=["batches", "necromunda-2023"], baseline="batches")
    usual = melee.scorecard(roster=few(), rulesets="batches")
    assert list(card["odds_shift"]) == pytest.approx([0, usual["odds_shift"][0]])
