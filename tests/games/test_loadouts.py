"""Kit for a budget."""

import pytest
from games.necromunda_rig import blade, fighter
from support import reference

import melee
from melee import prices

ROSTER = melee.load_fighters("necromunda")
GUNNER, BULLY = ROSTER["Orlock Gunner"], ROSTER["Goliath Bully"]


def kits(table):
    return {(row.weapons, row.armour): row.cost for row in table.itertuples()}


def test_the_legal_loadouts_are_these():
    # Axe 10, two-handed axe 25 (Unwieldy), mesh 15, flak 10, undersuit 25.
    allowed = ["axe", "Two-handed axe", "Mesh armour", "Flak armour", "Armoured undersuit"]
    assert kits(melee.loadouts(GUNNER, 35, BULLY, allowed=allowed, front_only=False)) == {
        ("", ""): 0,
        ("", "Flak armour"): 10,
        ("", "Mesh armour"): 15,
        ("", "Armoured undersuit"): 25,
        ("", "Flak armour, Armoured undersuit"): 35,
        ("Axe", ""): 10,
        ("Axe", "Flak armour"): 20,
        ("Axe", "Mesh armour"): 25,
        ("Axe", "Armoured undersuit"): 35,
        ("Axe, Axe", ""): 20,
        ("Axe, Axe", "Flak armour"): 30,
        ("Axe, Axe", "Mesh armour"): 35,
        ("Two-handed axe", ""): 25,
        ("Two-handed axe", "Flak armour"): 35,
    }


def test_bulging_biceps_and_a_power_pack_free_a_hand():
    strong = GUNNER.replace(skills="Bulging Biceps")
    found = kits(melee.loadouts(strong, 60, BULLY, None, "Axe, Two-handed axe, Circular stone saw", 1, False))
    assert found["Two-handed axe, Axe, Circular stone saw", ""] == found["Axe, Two-handed axe, Circular stone saw", ""]


def test_the_front_is_every_loadout_that_nothing_as_cheap_beats():
    ask = ROSTER["Goliath Stimmer"], 40, [BULLY, GUNNER], "batches", ["Stub gun", "Maul", "Sword", "Mesh armour"], 1
    front, every = melee.loadouts(*ask), melee.loadouts(*ask, front_only=False)
    best = every.groupby("cost")["edge"].max()
    best = best[best > best.cummax().shift(fill_value=-2) + 1e-9]
    assert dict(zip(front["cost"], front["edge"], strict=True)) == pytest.approx(best.to_dict())
    assert kits(front) == kits(every[every["on_front"]]) and len(front) < len(every)


def test_the_edge_is_the_mean_of_charging_and_being_charged_with_the_new_kit_alone():
    table = melee.loadouts(GUNNER, 35, [BULLY, GUNNER], "batches", ["Sword", "Flak armour"], front_only=False)
    row = table.set_index(["weapons", "armour"]).loc["Sword", "Flak armour"]
    by_hand = GUNNER.replace(weapons="Sword", save="6+")
    edges = [melee.duel(by_hand, each, "batches", "finish").edge for each in (BULLY, GUNNER)]
    edges += [-melee.duel(each, by_hand, "batches", "finish").edge for each in (BULLY, GUNNER)]
    assert row["edge"] == pytest.approx(sum(edges) / 4) and row["fighter"].save == 6


def test_items_together_are_worth_what_they_cost():
    table = prices.by_item(GUNNER, BULLY, "batches", ["Sword", "Mesh armour"]).set_index("item")
    bare = GUNNER.replace(weapons="Stub gun", save="-")

    def edge(one):
        return (melee.duel(one, BULLY, "batches", "finish").edge - melee.duel(BULLY, one, "batches", "finish").edge) / 2

    assert table.loc["Mesh armour", "gain"] == pytest.approx(edge(bare.replace(save=5)) - edge(bare))
    assert table.loc["Sword", "gain"] == pytest.approx(edge(bare.replace(weapons="Sword, Stub gun")) - edge(bare))
    assert table["worth"].sum() == pytest.approx(20 + 15)


def test_a_fighter_of_ones_own_can_buy_the_common_kit():
    assert [item.name for item in prices.allowed_items(fighter())] == list(prices.COMMON_KIT)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: melee.loadouts(GUNNER, 20, BULLY, allowed=["Chainsowrd"]), 'allowed: .*Did you mean "Chainsword"'),
        (lambda: melee.loadouts(GUNNER, 20, BULLY, allowed=[blade()]), "Blade has no cost"),
        (lambda: melee.loadouts(GUNNER, -5, BULLY), "budget"),
        (lambda: melee.loadouts(GUNNER, 20, []), "against: .*no fighters"),
        (lambda: melee.loadouts(GUNNER, 1000, ROSTER), "Too many duels.*Allow fewer items"),
        (
            lambda: melee.loadouts(next(iter(reference("kill-team").values())), 20, []),
            "no prices.*add cost",
        ),
    ],
)
def test_a_bad_question_is_refused_by_name(ask, message):
    with pytest.raises(melee.MeleeError, match=message):
        ask()


def test_where_a_weapon_is_needed_the_cheapest_is_worth_its_price(folder):
    warrior = melee.load_fighters("warband")["Warrior"]
    table = prices.by_item(warrior, warrior, allowed=["Dagger", "Axe", "Sword"]).set_index("item")
    gain = table["gain"]
    assert table["worth"]["Dagger"] == 2 and table["worth"].sum() == pytest.approx(2 + 5 + 10)
    assert table["worth"]["Axe"] == pytest.approx(2 + (3 + 8) * gain["Axe"] / (gain["Axe"] + gain["Sword"]))
