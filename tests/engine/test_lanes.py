"""Many cells in one pass give what each gives alone."""

import random

import numpy as np
import pytest
from support import FIELDS, reference

import melee
from melee.engine.lanes import Lanes, NeedsOneValue
from melee.engine.memo import Memo
from melee.model import registry

FIGHTERS = [*reference("necromunda").values(), *melee.load_fighters("necromunda").values()]
VARY = {"attacker.A": [1, 2, 3], "defender.A": [1, 2], "attacker.WS": [2, 4, 6], "defender.WS": [3, 5, 6]}


@pytest.mark.parametrize("name", [each.name for each in registry.shipped().values() if each.game.name == "necromunda"])
@pytest.mark.parametrize("seed", range(8))
def test_cells_of_a_wide_sweep_equal_lone_duels(name, seed):
    dice = random.Random(f"{name} {seed}")
    attacker, defender = dice.sample(FIGHTERS, 2)
    rules, exchanges = melee.ruleset(name, combat_chems=seed == 5, from_behind=seed == 6), 1 + (seed == 7)
    table = melee.sweep(attacker, defender, rules, exchanges, VARY | {"charge_bonus": [0, 1, 3]})
    for cell in dice.sample(table.to_dict("records"), 6):
        a = attacker.replace(A=cell["attacker.A"], WS=cell["attacker.WS"])
        b = defender.replace(A=cell["defender.A"], WS=cell["defender.WS"])
        lone = melee.duel(a, b, rules.replace(charge_bonus=cell["charge_bonus"]), exchanges)
        assert [cell[field] for field in FIELDS] == pytest.approx([getattr(lone, field) for field in FIELDS], abs=1e-9)


@pytest.mark.parametrize("name", ["necromunda-2023", "batches", "opposed", "initiative", "showdown", "kill-team"])
@pytest.mark.parametrize("seed", range(6))
def test_cells_of_a_sweep_of_any_stats_equal_lone_duels(name, seed):
    dice, exchanges = random.Random(f"{name} {seed}"), [1, 1, 1, 2, "finish", 1][seed]
    if name == "kill-team":
        pair, stats = dice.sample(list(reference(name).values()), 2), {"A": [2, 4], "WS": [2, 4, 6], "W": [4, 7]}
    else:
        pair = dice.sample([each for each in FIGHTERS if each.weapons and each.A < 3], 2)
        stats = {"S": [2, 3, 7], "AP": [0, -1, -3], "save": [2, 5, 7], "T": [2, 4], "WS": [2, 5]}
    keys = dice.sample([f"{side}.{stat}" for side in ("attacker", "defender") for stat in stats], 3)
    table = melee.sweep(*pair, name, exchanges, {key: stats[key.split(".")[1]] for key in keys})
    for cell in dice.sample(table.to_dict("records"), 4):
        a, b = (
            each.replace(**{key.split(".")[1]: cell[key] for key in keys if key.startswith(side)})
            for side, each in zip(("attacker", "defender"), pair, strict=True)
        )
        lone = melee.duel(a, b, name, exchanges)
        assert [cell[field] for field in FIELDS] == pytest.approx([getattr(lone, field) for field in FIELDS], abs=1e-9)


def test_lanes_do_sums_and_the_comparisons_that_they_agree_on():
    attacks, bonus = Lanes(np.array([1, 2, 3])), Lanes(np.array([0, 0, 2]))
    assert list((2 * attacks + 1 - bonus).values) == [3, 5, 5]
    assert list((7 - attacks // 2).values) == [7, 6, 6]
    assert attacks + 1 - attacks == 1
    assert min(attacks, attacks + 1) is attacks
    for doubtful in (
        lambda: attacks > bonus + 1,
        lambda: attacks == bonus + 1,
        lambda: bool(bonus),
        lambda: [0] * bonus,
    ):
        with pytest.raises(NeedsOneValue) as stopped:
            doubtful()
        assert stopped.value.shape == (3,)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"attacker.A": range(10**12)}, "cells in the sweep"),
        ({"attacker.A": [1, 16], "charge_bonus": [0, 10]}, "dice for Ref Stimmer: 43"),
        ({"both.A": [1], "attacker.A": [2]}, "vary the same thing"),
        ({"attacker.W": [11]}, "1 to 10"),
    ],
)
def test_a_sweep_past_a_limit_is_refused(vary, message):
    stimmer = reference("necromunda")["Ref Stimmer"]
    with pytest.raises(melee.MeleeError, match=message):
        melee.sweep(stimmer, stimmer, "batches", vary=vary)


def test_a_cache_stays_within_its_budget_and_keeps_the_newest():
    memo = Memo(megabytes=1)
    Memo.every.remove(memo)
    for number in range(1000):
        memo.put(number, number, 10_000)
    kept = [number for number in range(1000) if memo.get(number) is not None]
    assert kept[-1] == 999
    assert 40 < len(kept) <= 2**20 / 10_000
