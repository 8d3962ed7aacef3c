"""Fighters of Necromunda 2026: as a type and its kit, and from a gang tool's card."""

import pytest

import melee
from melee.games.necromunda_2026 import names

GAME = "necromunda-2026"
ROSTER = melee.load_fighters(GAME)
ARMOURY = ROSTER["Orlock Gunner"].armoury


def build(text):
    return melee.build_fighter(text, game=GAME)


def test_every_type_builds_and_little_of_the_armoury_is_left_out():
    assert (len(ARMOURY), len(names.TYPES)) == (92, 64)
    fighters = [build(name) for name in names.TYPES]
    assert [each.cost for each in fighters] == [int(row["cost"]) for row in names.TYPES.values()]
    fighters += [build(f"Orlock Gunner, {name}") for name in ARMOURY]
    left_out = {name for each in fighters for name in melee.duel(each, ROSTER["Orlock Gunner"]).not_modelled}
    assert left_out == {"Knockback 5+", "Knockback 6+", "Lance-bomb", "Web", "Tenacious"}


@pytest.mark.parametrize(
    ("typed", "weapons", "skills", "cost"),
    [
        ("Road Captain, chain sword, Stubgun, mesh armor", "Chainsword, Stub gun", "Mesh armour", 115 + 20 + 5 + 40),
        ("goliath bruiser, 2x axes, Berserker", "Axe, Axe", "Furious Charge, Berserker", 45 + 30),
        ("Orlock Wrecker, jump booster", "", "Nerves of Steel, Jump booster", 65),
        ("Escher Khimerix", "Talons", "Regeneration", 220),
        ("Escher Khimerix, razor-sharp talons", "Razor-sharp talons", "Regeneration", 245),
        ("Piscean Spektor, psychomantic claws", "Psychomantic claws", "Psychoteric Choir", 250),
        ("Sumpkroc, ferocious jaws", "Ferocious jaws (Sumpkroc)", "Furious Charge, Counter-charge", 65),
        ("Orlock Gunner, headbutt", "", "Headbutt", 40),
        ("Orlock Gunner, laspistol with hotshot pack", "Laspistol", "Hotshot las pack", 70),
        ("Orlock Gunner, lasgun, autopistol", "Autopistol", "", ""),  # we have no price for a gun
    ],
)
def test_a_type_and_its_kit(typed, weapons, skills, cost):
    row = build(typed).as_row()
    assert (row["weapons"], row["skills"], row["cost"]) == (weapons, skills, str(cost))


def test_the_shipped_fighters_are_their_types_and_kit():
    for fighter in ROSTER.values():
        row = fighter.as_row()
        assert build(f"{fighter.name}, {row['weapons']}, {row['skills']}") == fighter
    assert all(len(ROSTER.with_role(role)) >= 6 for role in ("novice", "regular", "specialist"))


def test_a_sheet_may_give_types_or_stats(load):
    gang = load(
        "name,type,WS,S,T,W,I,A,save,weapons,gear\n"
        'Ash,Van Saar Prime,2+,,,,,,,"Power axe, Lasgun","Carapace (light), Medicae kit"\n'
        "Bo,Bruiser,4+,3,4,1,3,1,6+,Axe,Flak armour\n",
        game=GAME,
    )
    ash = gang["Ash"]
    assert (ash.WS, ash.W, ash.save, ash.M, ash.Wil) == (2, 3, 5, 4, 7)
    assert ash.skills == ("Las Experts", "Light carapace armour", "Medicae kit")
    assert melee.duel(ash, gang["Bo"]).not_modelled == ("Flak armour",)
    assert any('Bo fights without "Furious Charge"' in note for note in gang.notes)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Orlock Juve", "fighter type"),
        ("Orlock Gunner, Sword", "Sword"),
        ("Orlock Gunner, Flak armour", "Flak armour"),
    ],
)
def test_what_is_not_of_this_edition_is_refused(typed, message):
    with pytest.raises(melee.MeleeError, match=message):
        build(typed)
