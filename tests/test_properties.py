"""What must hold for any legal fighters, in every game. A new game or ruleset joins by being registered."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import fights, option_values, seeded, values
from support import FIELDS, figures

import melee
from melee.engine.memo import forget_everything
from melee.model import registry

every_game = pytest.mark.parametrize("game", registry.games())
TOLERANCE = 1e-9


def odds(*fight):
    return figures(melee.duel(*fight))


def same(expected):
    return pytest.approx(expected, abs=TOLERANCE)


@every_game
@seeded(12)
@given(data=st.data())
def test_chances_are_chances(game, data):
    duel = melee.duel(*data.draw(fights(game)))
    assert all(0 <= chance <= 1 for field, chance in figures(duel).items() if field != "edge")
    assert duel.attacker_wins + duel.defender_wins + duel.both_down + duel.both_standing == same(1)
    assert sum(duel.ends.values()) == same(1)
    assert duel.edge == same(duel.attacker_wins - duel.defender_wins)
    assert duel.no_reply - TOLERANCE <= duel.attacker_wins + duel.both_down <= duel.defender_hurt + TOLERANCE
    assert duel.defender_wins + duel.both_down <= duel.attacker_hurt + TOLERANCE


@every_game
@seeded(4)
@given(data=st.data())
def test_a_sweep_cell_equals_the_lone_duel(game, data):
    attacker, defender, rules, exchanges = data.draw(fights(game))
    own, skill = attacker.locate("WS")
    skills = values(type(attacker) if own else attacker.weapon_type, skill)
    vary = {
        "attacker.WS": data.draw(st.lists(skills, min_size=2, max_size=2, unique=True)),
        "defender.WS": [data.draw(skills)],
        "charge_bonus": data.draw(
            st.lists(
                st.sampled_from(option_values(rules.option("charge_bonus"))[:3]), min_size=1, max_size=2, unique=True
            )
        ),
    }
    for cell in melee.sweep(attacker, defender, rules, exchanges, vary).to_dict("records"):
        pair = attacker.replace(WS=cell["attacker.WS"]), defender.replace(WS=cell["defender.WS"])
        lone = odds(*pair, rules.replace(charge_bonus=cell["charge_bonus"]), exchanges)
        assert {field: cell[field] for field in FIELDS} == same(lone)


@every_game
@seeded(4)
@given(data=st.data())
def test_results_do_not_depend_on_what_was_solved_before(game, data):
    """The other fights share a fighter or the ruleset with the first, as those are what a cache could mix up."""
    (a, b, rules, exchanges), (c, _, other_rules, _) = data.draw(fights(game)), data.draw(fights(game))
    related = [(a, b, rules, exchanges), (a, b, other_rules, exchanges), (b, a, rules, 1), (a, c, rules, 1)]
    forget_everything()
    forwards = [odds(*fight) for fight in related]
    forget_everything()
    for fight, expected in zip(related[::-1], forwards[::-1], strict=True):
        assert odds(*fight) == same(expected)


def renamed(fighter):
    """One name for everything, another role, and each list of traits or skills backwards."""
    weapons = tuple(dataclasses.replace(each, name="Unarmed", traits=each.traits[::-1]) for each in fighter.weapons)
    skills = {"skills": fighter.skills[::-1]} if hasattr(fighter, "skills") else {}
    return fighter.replace(name="Unarmed", role="novice", weapons=weapons, **skills)


@every_game
@seeded(8)
@given(data=st.data())
def test_results_do_not_depend_on_names_or_the_order_of_traits(game, data):
    attacker, defender, *rest = data.draw(fights(game))
    assert odds(renamed(attacker), renamed(defender), *rest) == same(odds(attacker, defender, *rest))


NO_FIRST_MOVER = {
    "opposed": {"from_behind": False, "combat_chems": False},
    "necromunda-1995": {},
    "space-hulk-1e": {"facing": "front", "guard": False},
    "space-hulk-3e": {"facing": "front", "guard": False},
    "space-hulk-xt": {"facing": "front", "guard": False},
    "mechwarrior-base": {},
    "mechwarrior-optional": {},
}
"""The rulesets in which both roll together, with the options that treat the two sides alike."""
ONE_SIDED = {
    "opposed": {"Berserker", "Bull Charge", "Jump Booster", "Rain of Blows", "Paired"},
    "necromunda-1995": {"Berserk Charge", "Body Slam"},
    "space-hulk-1e": {"Parry", "Block"},
    "space-hulk-3e": {"Parry"},
    "space-hulk-xt": {"Parry"},
}
"""What helps only the charger or the active fighter, or has one side choose after the other."""


def without(fighter, names):
    weapons = [
        dataclasses.replace(each, traits=tuple(name for name in each.traits if name not in names))
        for each in fighter.weapons
    ]
    skills = {"skills": [name for name in fighter.skills if name not in names]} if hasattr(fighter, "skills") else {}
    return fighter.replace(weapons=weapons, **skills)


@pytest.mark.parametrize("name", NO_FIRST_MOVER)
@seeded(6)
@given(data=st.data())
def test_with_no_first_mover_a_mirror_match_is_even_and_changing_places_changes_nothing(name, data):
    rules = melee.ruleset(name)
    a, b, rules, exchanges = data.draw(fights(rules.game.name, rulesets=[rules]))
    alike = {each.name: each.default for each in rules.declared if each.name.startswith(("attacker_", "defender_"))}
    rules = rules.replace(charge_bonus=0, **NO_FIRST_MOVER[name], **alike)
    a, b = (without(fighter, ONE_SIDED.get(name, ())) for fighter in (a, b))
    assert melee.duel(a, a, rules, exchanges).edge == same(0)
    assert melee.duel(a, b, rules, exchanges).edge == same(-melee.duel(b, a, rules, exchanges).edge)


@pytest.mark.parametrize("name", [name for name, rules in registry.shipped().items() if rules.has("play")])
@seeded(5)
@given(data=st.data())
def test_no_way_to_play_beats_best_play(name, data):
    """Space Hulk's best play looks at one exchange at a time, so only there is it sure to be best."""
    rules = melee.ruleset(name)
    lengths = (1,) if rules.game.name == "space-hulk" else (1, 2, "finish")
    a, b, rules, exchanges = data.draw(fights(rules.game.name, lengths, [rules]))
    other = data.draw(st.sampled_from([way for way in rules.option("play").cell.choices if way != "best"]))

    def edge(attacker, defender):
        return melee.duel(a, b, rules.replace(attacker_play=attacker, defender_play=defender), exchanges).edge

    assert edge(other, "best") - TOLERANCE <= edge("best", "best") <= edge("best", other) + TOLERANCE


@pytest.mark.parametrize("name", [name for name, rules in registry.shipped().items() if not rules.has("play")])
@seeded(4)
@given(data=st.data())
def test_a_longer_fight_takes_no_win_back(name, data):
    """Where there are choices, they change with the length of the fight, and so this need not hold."""
    rules = melee.ruleset(name)
    a, b, rules, _ = data.draw(fights(rules.game.name, rulesets=[rules]))
    one, two, finish = (odds(a, b, rules, exchanges) for exchanges in (1, 2, "finish"))
    for field in ("attacker_wins", "defender_wins", "both_down"):
        assert one[field] - TOLERANCE <= two[field] <= finish[field] + TOLERANCE
