"""What a dash means in each column, what a column left out means, and how a row is written back."""

import dataclasses
import os
import pickle
import subprocess
import sys

import pytest
from support import reference

import melee
from melee import MeleeError
from melee.model import registry
from melee.model.cells import Name, Names, Target, WeaponStrength, Whole, YesNo, key, number_of
from melee.model.profiles import columns

every_kind_of_row = pytest.mark.parametrize(
    "kind", [kind for game in registry.games().values() for kind in (game.fighter, game.fighter.weapon_type)]
)


@every_kind_of_row
def test_a_dash_for_a_number_is_0(kind):
    cells = {header: each.cell for header, each in columns(kind).items() if isinstance(each.cell, Whole)}
    dashes = {header: cell.read("-") for header, cell in cells.items() if '"-"' in cell.hint}
    assert dashes == dict.fromkeys(dashes, 0)


@every_kind_of_row
def test_a_column_that_is_left_out_gives_nothing(kind):
    optional = {each.attribute for each in columns(kind).values() if not each.required}
    assert [field.name for field in dataclasses.fields(kind) if field.name in optional and field.default] == []


@pytest.mark.parametrize(
    ("cell", "typed"),
    [
        (Whole(1, 10), ["3"]),
        (Whole(0, 10, none=0), ["0", "3"]),
        (Whole(1, 10, none=0), ["-", "1", "10"]),
        (Whole(-10, 5, none=0, signed=True), ["-1", "-", "+1"]),
        (Target(optional=True), ["6+", "-"]),
        (WeaponStrength(), ["S", "S+1", "S-1", "4", "-"]),
        (YesNo(), ["yes", "no"]),
    ],
)
def test_a_value_is_shown_as_a_player_writes_it(cell, typed):
    assert [cell.show(cell.read(text)) for text in typed] == typed


def test_the_choices_of_a_cell_include_both_ends():
    assert [Whole(-1, 2).choices, Target().choices, YesNo().choices] == [(-1, 0, 1, 2), (2, 3, 4, 5, 6), (False, True)]


def test_every_word_for_yes_and_no():
    assert [YesNo().read(word) for word in ("y", "on", "n", "off")] == [True, True, False, False]


def test_a_footnotes_star_is_no_part_of_a_name():
    assert [key(name) for name in ("Chainsword *", "*Boss", "*")] == ["chainsword", "*boss", "*"]


@pytest.mark.parametrize(
    ("cell", "most", "too_much"),
    [
        (Name(), "a" * 120, "a" * 121),
        (Names(()), "a" * 120, "a" * 121),
        (Names(()), ", ".join(f"a{n}" for n in range(40)), ", ".join(f"a{n}" for n in range(41))),
        (Names(("Rapid Fire x",)), "Rapid Fire 10", "Rapid Fire 11"),
    ],
    ids=["a name", "an item", "a list", "a trait's number"],
)
def test_the_most_that_a_cell_holds(cell, most, too_much):
    assert cell.show(cell.read(most)) == most
    with pytest.raises(MeleeError):
        cell.read(too_much)


def test_a_traits_number_follows_its_last_word():
    assert [number_of([name], "Rapid Fire", 9) for name in ("Rapid Fire 2", "Rapid Fire x", "Rapid Fire x+")] == [
        2,
        9,
        9,
    ]


@pytest.mark.parametrize(("typed", "modifier"), [("-10", -10), ("0", 0), ("-11", None), ("1", None)])
def test_the_range_of_a_1995_save_modifier(typed, modifier):
    fighter = next(each for each in reference("necromunda-1995").values() if each.weapons)
    if modifier is None:
        with pytest.raises(MeleeError, match="-1 to -10"):
            fighter.replace(AP=typed)
    else:
        assert fighter.replace(AP=typed).stat("AP") == modifier


@pytest.mark.parametrize(
    ("A", "critical", "role"), [(3, 5, "novice"), (4, 5, "regular"), (5, 5, "specialist"), (3, 6, "specialist")]
)
def test_a_kill_team_role_at_its_borders(A, critical, role):
    assert reference("kill-team")["Ref Recruit"].replace(A=A, critical=critical, role="").role == role


@pytest.mark.parametrize(
    ("rank", "dice", "role"),
    [(0, 1, "novice"), (1, 1, "regular"), (0, 2, "regular"), (1, 2, "regular"), (2, 2, "specialist")],
)
def test_a_space_hulk_role_at_its_borders(rank, dice, role):
    model = next(iter(reference("space-hulk").values()))
    assert model.replace(rank=rank, dice=dice, psi=0, weapons="", role="").role == role


def test_none_hands_a_sides_play_back_to_the_option_play():
    assert melee.ruleset("showdown", attacker_play="strike").replace(attacker_play=None).label == "showdown"
    with pytest.raises(MeleeError, match="play"):
        melee.ruleset("showdown", play=None)


def test_a_rulesets_label_names_only_the_options_that_differ():
    assert melee.ruleset("batches", charge_bonus=1).label == "batches"
    assert melee.ruleset("batches", charge_bonus=2).label == "batches (charge_bonus=2)"


def test_a_pickled_fighter_is_found_in_a_set_in_another_process():
    code = "import melee, pickle, sys; print(pickle.load(sys.stdin.buffer) in {*melee.load_fighters().values()})"
    fighter = melee.load_fighters()["Goliath Stimmer"]
    assert fighter in {fighter.replace(A=fighter.A)}
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    done = subprocess.run(
        [sys.executable, "-c", code], input=pickle.dumps(fighter), capture_output=True, env=environment
    )
    assert done.stdout.split() == [b"True"]
