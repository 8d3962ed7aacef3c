"""What each game offers the charts and the scorecard: its axes, its baseline, its trials of traits, and the ladder."""

from itertools import pairwise

import pytest

import melee
from melee.games.necromunda import names
from melee.games.space_hulk import building
from melee.games.space_hulk.fighter import model_with
from melee.model import registry


@pytest.mark.parametrize("game", registry.games())
def test_the_axes_go_up_one_step_at_a_time_from_worst_to_best(game):
    attacks, skills = registry.game(game).attacks, registry.game(game).skills
    assert list(attacks) == list(range(1, len(attacks) + 1))
    assert {abs(worse - better) for worse, better in pairwise(skills)} == {1}
    fighter = next(iter(melee.load_fighters(game).values()))
    worst, best = (melee.duel(fighter.replace(WS=skills[at]), fighter, None, 5).edge for at in (0, -1))
    assert worst < best


@pytest.mark.parametrize("game", ["necromunda", "necromunda-2026", "kill-team"])
def test_a_skill_that_is_a_roll_is_swept_from_6_to_2(game):
    assert list(registry.game(game).skills) == [6, 5, 4, 3, 2]


def test_a_game_of_several_rulesets_is_measured_against_its_first():
    for name, game in registry.games().items():
        first, *others = registry.rulesets_of(name)
        assert game.baseline == first.name or not others


def test_each_necromunda_trial_differs_in_one_name_alone():
    tried = set()
    for label, marked, plain in registry.game("necromunda").trials():
        name = label.removesuffix(" (skill)")
        assert len(marked.weapons) == len(plain.weapons) == (1 if name in ("Paired", "Unwieldy") else 2)
        assert marked.skills == (name,) or {weapon.traits for weapon in marked.weapons} == {(name,)}
        assert not plain.skills + plain.weapons[0].traits
        tried.add(name)
    assert tried == {*names.TRAITS, *names.SKILLS, "Versatile"} - {"Sidearm"}


@pytest.mark.parametrize("name", ["space-hulk-1e", "space-hulk-3e", "space-hulk-xt"])
def test_the_space_hulk_trials_roll_the_same_dice_in_every_ruleset(name):
    for trait, marked, plain in registry.game("space-hulk").trials():
        assert (marked.traits, plain.traits) == ((trait,), ())
        assert plain.explain(name).heading == f"{plain.name} fights with 2d6+1: {name}"


def test_the_ladder_is_the_articles():
    printed = "1d6−2; 1d6−1; 1d6; 1d6+1; 1d6+2 or 2d6; 1d6+3 or 2d6+1; 1d6+4 or 2d6+2 or 3d6"
    assert "; ".join(" or ".join(map(str, rung)) for rung in building.rungs()) == printed
    for dice in building.rungs()[-1]:
        assert {model_with(dice).explain(rules).dice for rules in registry.rulesets_of("space-hulk")} == {dice}
