"""Which names an error offers."""

import pytest

from melee.engine.errors import nearest, unknown

NAMES = ["Axe", "Chain Axe of the Underhive", "Chainsword", "Maul"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("CHAINSOWRD", ["Chainsword"]),
        ("und", ["Chain Axe of the Underhive"]),
        ("un", []),
        ("axe", ["Axe", "Chain Axe of the Underhive"]),
        ("Lasgun", []),
    ],
)
def test_a_name_is_near_if_it_looks_alike_or_holds_three_typed_letters(typed, offered):
    assert nearest(typed, NAMES) == offered


def test_at_most_three_names_are_offered():
    assert nearest("axe", [f"Great Axe {n}" for n in range(5)]) == ["Great Axe 0", "Great Axe 1", "Great Axe 2"]
    assert len(nearest("mauk", [f"Maul{n}" for n in range(5)])) == 3


@pytest.mark.parametrize(
    ("known", "advice"),
    [
        ([], ""),
        (["Axe"], ' Choose from "Axe".'),
        (["Axe", "Maul", "Whip"], ' Choose from "Axe", "Maul" or "Whip".'),
        (["Axe", "Sword"], ' Did you mean "Sword"?'),
    ],
)
def test_an_unknown_name_gets_the_near_names_or_else_the_choices(known, advice):
    assert unknown("weapon", "Swrod", known) == f'no weapon is called "Swrod".{advice}'


@pytest.mark.parametrize(("number", "offered"), [(30, 30), (31, 3)])
def test_a_long_list_of_choices_is_cut_to_the_nearest(number, offered):
    assert unknown("weapon", "Whip", [f"Axe {n}" for n in range(number)]).count("Axe") == offered
