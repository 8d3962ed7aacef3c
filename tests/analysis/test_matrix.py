"""One gang against another."""

from itertools import permutations

import pytest
from support import few, reference, write_roster

import melee

MINE, THEIRS = few()[1:], few()[:3]


def test_each_pairing_and_direction_is_its_duel():
    table = melee.matrix(MINE, THEIRS, "batches", "finish")
    assert len(table) == 18 and table["exact"].all()
    roster = reference("necromunda")
    for row in table.itertuples():
        ours, other = roster[row.mine], roster[row.theirs]
        charging, charged = (melee.duel(*pair, "batches", "finish").edge for pair in ((ours, other), (other, ours)))
        mine = (row.mine, charging, charging)
        assert (row.attacker, row.edge, row.my_edge) == (
            mine if row.charger == "mine" else (row.theirs, charged, -charged)
        )
        assert row.charge_worth == pytest.approx(charging + charged)


@pytest.mark.parametrize("charger", ["mine", "theirs"])
def test_the_plan_is_the_best_of_all_ways_to_pair_off(charger):
    table = melee.matrix(MINE[:2], THEIRS, ["necromunda-2023", "opposed"])
    rows = table[(table["ruleset"] == "opposed") & (table["charger"] == charger)]
    edges = rows.set_index(["mine", "theirs"])["edge"]
    ways = [zip(MINE[:2], targets, strict=True) for targets in permutations(THEIRS, 2)]
    plan = rows[rows["in_plan"]]
    assert plan["edge"].sum() == pytest.approx(max(sum(edges[a.name, b.name] for a, b in way) for way in ways))
    assert plan["mine"].is_unique and plan["theirs"].is_unique


def test_a_gang_may_be_a_file_one_fighter_or_of_any_game(tmp_path):
    assert len(melee.matrix(write_roster(tmp_path / "mine.csv", MINE), THEIRS[0])) == 6
    team = list(reference("kill-team").values())
    assert set(melee.matrix(iter(team[:2]), team[:1])["ruleset"]) == {"kill-team"}
    with pytest.raises(melee.MeleeError, match="kill-team fighter"):
        melee.matrix(MINE, team)
    with pytest.raises(melee.MeleeError, match="no fighters"):
        melee.matrix(MINE, [])
