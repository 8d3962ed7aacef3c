"""What each suit of armour, injury and quantity in a gang export comes to."""

import json

import pytest

PLAIN = {"name": "Ash", "ws": 4, "s": 3, "t": 3, "w": 1, "i": 4, "a": 1}
SAVES = {
    6: ["Flak armour", "Hardened flak armour", "Hazard suit", "Gutterforged cloak"],
    5: ["Mesh armour", "Layered flak armour", "Reflec shroud", "Furnace plates", "Plate mail", "Armourweave"],
    4: ["Light carapace", "Archaeo-carapace"],
    3: ["Heavy carapace"],
}


@pytest.fixture
def read(load):
    def read(*gangers):
        return load(json.dumps({"gang": {"gangers": [PLAIN | each for each in gangers]}}), name="gang.json")

    return read


@pytest.mark.parametrize("save", SAVES)
def test_the_save_of_each_suit(read, save):
    roster = read(*({"name": suit, "equipment": [suit]} for suit in SAVES[save]))
    assert {name: each.save for name, each in roster.items()} == dict.fromkeys(SAVES[save], save)


@pytest.mark.parametrize(
    ("injury", "stats"), [("Hand Injury", (5, 3, 3)), ("Spinal Injury", (4, 2, 3)), ("Enfeebled", (4, 3, 2))]
)
def test_each_injury_costs_one_point_of_one_stat(read, injury, stats):
    ash = read({"injuries": [injury]})["Ash"]
    assert stats == (ash.WS, ash.S, ash.T)


@pytest.mark.parametrize(("quantity", "carried"), [({}, 1), ({"qty": 0}, 0), ({"qty": 2}, 2)])
def test_a_weapon_with_no_quantity_is_one(read, quantity, carried):
    assert len(read({"equipment": [{"name": "Chainsword"} | quantity]})["Ash"].weapons) == carried


def test_a_trait_in_brackets_is_the_weapons_and_any_other_bracket_is_dropped(read):
    ash = read({"equipment": ["Chainsword (Master-crafted)", "Chainaxe (rusty)"]})["Ash"]
    crafted = {weapon.name: "Master-crafted" in weapon.traits for weapon in ash.weapons}
    assert (crafted, ash.skills) == ({"Chainsword (Master-crafted)": True, "Chainaxe": False}, ())


def test_a_third_weapon_is_carried_but_not_used(read):
    ash = read({"equipment": ["Stub gun", "Chainsword", "Chainaxe"]})["Ash"]
    assert ({weapon.name for weapon in ash.in_hand}, ash.weapons[2].name) == ({"Chainsword", "Chainaxe"}, "Stub gun")


def test_a_fighter_with_no_name_goes_by_its_type_or_its_place(read):
    assert list(read({"name": "", "type": "Juve"}, {"name": ""})) == ["Juve", "Fighter 2"]
