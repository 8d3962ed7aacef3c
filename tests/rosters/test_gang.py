"""Yaktribe gang exports. The sample is invented."""

import html
import json
from pathlib import Path

import pytest

import melee

SAMPLE = Path(__file__).parent / "yaktribe-gang.json"
PLAIN = {"name": "Ash", "ws": 4, "s": 3, "t": 3, "w": 1, "i": 4, "a": 1, "status": "Alive"}


def export(*gangers):
    return json.dumps({"gang": {"gangers": [PLAIN | each for each in gangers]}})


def kit(*names):
    return {"equipment": [{"name": name, "qty": "1"} for name in names]}


@pytest.fixture
def read(load):
    return lambda *gangers: load(export(*gangers), name="gang.json")


def test_the_sample():
    roster = melee.load_fighters("necromunda", SAMPLE)
    assert {f.name: (f.WS, f.S, f.T, f.W, f.I, f.A, f.save, [w.name for w in f.in_hand]) for f in roster.values()} == {
        "Brakka “Anvil” Dorn": (3, 4, 4, 2, 3, 3, 4, ["Chainaxe", "Bolt pistol"]),  # plates 5+, and an undersuit
        "Mulch": (2, 4, 4, 2, 3, 3, 5, ["Paired pulverisers"]),
        "Hob Rivet": (5, 4, 4, 1, 4, 1, 5, ["Fighting knife"]),  # WS 4+, and a Hand Injury
        "Tuppence": (4, 4, 4, 1, 4, 1, 6, ["Stub gun", "Stub gun"]),
    }
    assert roster['Brakka "Anvil" Dorn'].skills == ("True Grit",)
    assert "Old Clinker is dead, and is left out." in roster.notes


def test_an_export_saved_under_another_name(load):
    assert load(SAMPLE.read_bytes(), name="900001.txt") == melee.load_fighters("necromunda", SAMPLE)


@pytest.mark.parametrize(
    ("items", "save", "initiative"),
    [
        ([], 7, 4),
        (["Armored undersuit", "Armored Bodyglove"], 6, 4),
        (["Flak Armor", "Mesh Armor"], 5, 4),
        (["Carapace Armor - Light", "armored undersuit"], 3, 4),
        (["Heavy Carapace (Sanctioner) "], 3, 5),
    ],
)
def test_armour(read, items, save, initiative):
    ash = read(kit(*items))["Ash"]
    assert (ash.save, ash.initiative, ash.skills) == (save, initiative, ())


@pytest.mark.parametrize(
    ("items", "used"),
    [
        (["Stub Gun", "Club"], ["Maul", "Stub gun"]),
        (["Serpent&#039;s Fangs*", "Axe"], ["Serpent's fangs"]),
        (["Spudjacker", "Two Handed Axe*"], ["Two-handed axe"]),
        (["Laspistol", "Whip", "Power Sword", "Power Axe"], ["Power axe", "Power sword"]),
    ],
)
def test_weapons(read, items, used):
    assert [weapon.name for weapon in read(kit(*items))["Ash"].in_hand] == used


@pytest.mark.parametrize(
    ("ganger", "stats"),
    [
        ({"ws": "4+", "s": "3", "t": 3.0}, (4, 3, 3, 4)),
        ({"injuries": ["Hand Injury", "hand injury", "Spinal Injury", "Enfeebled"]}, (6, 2, 2, 4)),
        ({"injuries": ["Hand Injury", "Spinal Injury", "Enfeebled"] * 3}, (6, 1, 1, 4)),
        ({"ws": 1, "status": "Captured"}, (2, 3, 3, 4)),
        ({"i": 0, **kit("Heavy Carapace")}, (4, 3, 3, 6)),
    ],
)
def test_stats(read, ganger, stats):
    ash = read(ganger)["Ash"]
    assert stats == (ash.WS, ash.S, ash.T, ash.I)


def test_nothing_is_left_out_in_silence(read):
    ash = {"injuries": ["Bitter Enmity"], **kit("Lucky Boot", "Power Sword", "Power Axe", "Laspistol")}
    roster = read(ash, {"name": "Truck", "ws": 0, "s": None}, {"name": "Rat", "a": 0})
    notes = "\n".join(roster.notes)
    assert list(roster) == ["Ash"]
    for said in ("Truck has no WS", "Rat has no A", '"Bitter Enmity" is not applied', "does not use: Laspistol"):
        assert said in notes
    assert 'Ash fights without "Lucky Boot"' in notes
    assert melee.duel(roster["Ash"], roster["Ash"]).not_modelled == ("Lucky Boot",)


def test_repeated_names_are_numbered(read):
    roster = read({"s": 1}, {"name": "ash", "s": 2}, {"name": "Ash 2", "s": 3}, {"s": 4})
    assert {name: each.S for name, each in roster.items()} == {"Ash": 1, "ash 3": 2, "Ash 2": 3, "Ash 4": 4}
    assert len(roster.notes) == 2


def test_names_load_as_typed(read, odd_name):
    assert list(read({"name": html.escape(odd_name)})) == [odd_name]


def test_own_weapons_beside_the_export(load):
    arms = "name,S,AP,D\nAxe (big),S,,3\nIronhead stub gun,4,,2\n"
    roster = load(export(kit("Axe (Orlock)", "Ironhead Stub Gun")), arms, name="gang.json")
    assert {weapon.name: weapon.D for weapon in roster["Ash"].weapons} == {"Axe": 1, "Ironhead stub gun": 2}


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ('{"message": "Not found"}', ['Yaktribe\'s message is "Not found"']),
        ("<html>", ["It is not JSON"]),
        ("[" * 100_000, ["It is not JSON"]),
        ("[]", ["not as Yaktribe writes it"]),
        (export({"status": "Dead"}), ["no fighters", "Ash is dead"]),
        (export({"status": "Dead"}, {"w": 11}), ['fighter 2 (Ash), W: "11"']),
        (
            export({"ws": "x", "equipment": [{"name": "Axe", "qty": "many"}]}, {"t": None}),
            ['fighter 1 (Ash), ws: "x"', 'fighter 1 (Ash), qty of Axe: "many"', "fighter 2 (Ash 2), t: it is empty"],
        ),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_bad_export(refusal, text, causes):
    message = refusal(text, name="gang.json")
    assert [cause for cause in causes if cause not in message] == []
