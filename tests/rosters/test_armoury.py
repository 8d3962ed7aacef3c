"""The names that players use, fighter types, and what kit costs."""

import json

import pytest

import melee
from melee.games.necromunda import kit, names
from melee.rosters.necromunda.items import TYPES, UPGRADES, Catalogue, kind_of, matching

ARMOURY = melee.load_fighters()["Escher Queen"].armoury
PLAIN = {"name": "Ash", "ws": 3, "s": 3, "t": 3, "w": 1, "i": 4, "a": 1}
TARGET = {"name": "Target", "ws": 6, "s": 1, "w": 3}
SERGEANT = "Orlock Road Sergeant, chainsword, stub gun, mesh armour"


@pytest.fixture
def read(load):
    def read(*gangers, **gang):
        return load(json.dumps({"gang": {"gangers": [PLAIN | each for each in gangers], **gang}}), name="gang.json")

    return read


def test_every_name_in_the_data_means_what_it_says():
    catalogue = Catalogue(ARMOURY)
    assert (len(ARMOURY), len(TYPES)) == (196, 121)
    ours = (*ARMOURY, *names.SKILLS, *kit.ARMOUR, *names.NOT_MODELLED, *UPGRADES)
    priced = [row["name"] for row in names.table("prices")]
    assert [name for name in (*ours, *priced) if catalogue.named(name) != name] == []
    assert [row for row in names.table("aliases") if catalogue.named(row["typed"]) != row["means"]] == []
    assert [name for name in names.IDLE_SKILLS if not kind_of(catalogue.named(name))] == []
    assert [name for name in TYPES if matching(name) != [name]] == []
    traits = {trait for weapon in ARMOURY.values() for trait in weapon.traits}
    assert traits <= {*names.TRAITS, *names.RARE_TRAITS, *names.IDLE_TRAITS, *names.NOT_MODELLED}


@pytest.mark.parametrize(
    ("items", "carried"),
    [
        ("2-Handed Axe*", "Two-handed axe"),
        ("Spud-jackers (paired)", "Paired spud-jackers"),
        ("'Pulverizer' Serrated Axe", "Pulveriser"),
        ("2x Fighting Knives", "Fighting knife, Fighting knife"),
        ("Power Sword - Master Crafted", "Power sword (Master-crafted)"),
        ("Enforcer Shock Baton", "Shock baton"),
        ("Old Faithful (Chainsword)", "Chainsword"),
        ("Chainsowrd", "Chainsword"),
        ("Reclaimed Autogun w/Polearm", "Cawdor polearm/autogun"),
        ("Polearm & Blunderbuss", "Cawdor polearm/blunderbuss"),
        ("Heavy Chain Cleaver (Pair)", "Paired heavy chain cleavers"),
        ("Combi-Pistol (Bolter/Hand Flamer)", "Combi-pistol (bolt pistol/hand flamer)"),
        ("Free Stub Gun", "Stub gun"),
        ("Stub Gun; Stub Gun w/Dum-Dum", "Stub gun, Stub gun (dumdum)"),
        ("Laspistol w/Hotshot Pack", "Laspistol (hotshot)"),
        ("Stub Gun; Two-handed Axe", "Two-handed axe, Stub gun"),
        ("Plasma Pistol; Two-handed Axe", "Two-handed axe, Plasma pistol"),
        ("Stub Gun; Polearm/Autogun", "Cawdor polearm/autogun, Stub gun"),
        ("Stub Gun w/Dumdum", "Stub gun (dumdum)"),
        ("Stub Gun; Dum-Dum Rounds", "Stub gun (dumdum)"),
        ("Stub Gun; Warp Rounds-Stub Gun", "Stub gun (warp rounds)"),
        ("Laspistol; Focusing Crystal-Laspistol", "Laspistol (focusing crystal)"),
        ("Laspistol; Hotshot Las Pack (Lasgun)", "Laspistol"),
        ("Autopistol; Rad-Autopistol", "Autopistol"),
        ("Psychomancer's Harness", "Paired psychomantic claws"),
        ("Psychomancers Harness; Psychomantic Claws", "Paired psychomantic claws"),
        ("Sump axe; Cyber-mastiff", ""),
    ],
)
def test_a_weapon_as_tools_write_it(read, items, carried):
    assert read({"equipment": items.split("; ")})["Ash"].as_row()["weapons"] == carried


def test_a_name_that_depends_on_its_owner(read):
    cat, hunter = {"type": "Phyrr Cat", "equipment": ["Talons"]}, {"type": "Hunter", "equipment": ["Polearm"]}
    roster = read(cat, hunter, {"equipment": ["Power Fist"]}, gang_type="Ironhead Squat Prospectors")
    assert [each.weapons[0].name for each in roster.values()] == ["Sharp talons", "Polearm", "Ironhead power fist"]


def test_a_weapon_beyond_our_roster(read):
    brute = {"s": 5, "t": 4, "w": 2, "i": 5, "a": 2, "equipment": ["Power Pick"]}
    roster = read(brute, TARGET | {"equipment": ["Mesh Armor"]})
    assert melee.duel(*roster.values()).attacker_wins == pytest.approx(0.324925, abs=5e-7)


def test_a_reflec_shroud_acts_only_as_the_best_suit(read):
    shrouded = TARGET | {"equipment": ["Reflec Shroud"]}
    roster = read(
        {"equipment": ["Plasma Pistol"]}, shrouded, {"name": "Bo", "equipment": ["Reflec Shroud", "Light Carapace"]}
    )
    assert melee.duel(roster["Ash"], roster["Target"]).defender_hurt == pytest.approx(0.452675, abs=5e-7)
    assert (roster["Bo"].save, roster["Bo"].skills) == (4, ())


def test_prefixed_names(read):
    ash = read({"equipment": ["Companion Layered Flak", "Companion Armored Undersuit", "Companion Stub Gun"]})["Ash"]
    assert (ash.save, ash.as_row()["weapons"]) == (4, "Stub gun")


def test_harmless_items_get_no_note(read):
    items = ["Frag Grenade", "Shotgun - Solid/Scatter", "Grenade Launcher w/Frag+Smoke", "Suspensor", "Hex Grenades"]
    roster = read({"equipment": items, "injuries": ["Out Cold", "Grievous Injury", "Eye Injury"]})
    assert roster.notes == melee.duel(roster["Ash"], roster["Ash"]).not_modelled == ()


def test_pets_and_guns_under_other_names_are_not_taken_for_lost_weapons(read):
    items = ["Enforcer Hardcase", "Psychoteric Worm", "Holy Bolter", "Grenade Launcher Krak", "Hex Grenades (Ambot)"]
    assert read({"equipment": [*items, "Gas Shell-Heavy Bolter"]}).notes == ()


@pytest.mark.parametrize("item", ["Sump Hook w/Exterminator", "Combi-Pistol (Dart/Hand Flamer)", "Sump Pike (Frag)"])
def test_an_unknown_weapon_is_not_passed_over_for_the_gun_on_it(read, item):
    assert f'fights unarmed, as we don\'t know "{item}"' in read({"equipment": [item]}).notes[0]


def test_ammunition_that_we_lack_is_reported_and_is_no_second_pistol(read):
    roster = read({"equipment": ["Stub Gun", "Static Rounds-Stub Gun"]})
    assert (roster["Ash"].as_row()["weapons"], roster.notes) == ("Stub gun", ())
    assert melee.duel(roster["Ash"], roster["Ash"]).not_modelled == ("Static Rounds",)


def test_the_best_pair_is_used_in_any_order_of_the_file(read):
    boss = {"s": 4, "w": 2, "i": 3, "a": 2}
    brute = {"name": "Brute", "s": 5, "t": 4, "w": 2, "i": 5, "a": 2}
    for way in (1, -1):
        roster = read(
            boss | {"equipment": ["Power Sword", "Autopistol", "Plasma Pistol"][::way]},
            brute | {"equipment": ["Fighting Knife", "Power Sword", "Mesh Armor"][::way]},
        )
        assert melee.duel(*roster.values()).attacker_wins == pytest.approx(0.498266, abs=5e-7)
        assert roster["Brute"].as_row()["weapons"] == "Power sword, Fighting knife"
        assert "fights with Power sword and Plasma pistol" in roster.notes[0]


def test_a_two_handed_weapon_is_left_when_a_pair_is_better_and_a_power_pack_takes_no_hand(read):
    ash = read({"equipment": ["Polearm", "Gem Extractor", "Thunder Hammer", "Plasma Pistol"]})["Ash"]
    assert [each.name for each in ash.in_play] == ["Thunder hammer", "Plasma pistol", "Gem extractor"]


def test_notes_are_ranked_and_a_fight_has_only_its_own(read):
    roster = read(
        {"name": "Gone", "status": "Dead"},
        {"name": "Bo", "equipment": ["Axe (rusty)"]},
        {"name": "Cy", "skills": ["Juggling"]},
        {"equipment": ["Sump hook"]},
    )
    assert [note.split()[0].rstrip(":") for note in roster.notes] == ["Ash", "Cy", "Bo", "Gone"]
    assert "fights unarmed" in roster.notes[0] and "add it to a weapons.csv" in roster.notes[0]
    assert roster.notes_on(roster["Bo"], roster["Ash"]) == (roster.notes[0], roster.notes[2])


def test_a_yaktribe_fighters_move_willpower_and_cost(read):
    hurt = {"m": 5, "wil": 7, "cost": "95", "injuries": ["Hobbled", "Head Injury", "Horrid Scars"]}
    ash, bo = read(hurt, {"name": "Bo", "wil": 0, "cost": "lots"}).values()
    assert (ash.M, ash.Wil, ash.cost, ash.skills, bo.M, bo.Wil, bo.cost) == (4, 8, 95, ("Fearsome",), None, None, None)


def test_a_fighter_from_its_type_and_kit():
    built = melee.build_fighter(SERGEANT)
    assert (built.name, built.WS, built.W, built.save, built.M, built.Wil) == ("Orlock Road Sergeant", 4, 2, 5, 5, 6)
    assert (built.cost, built.role) == (80 + 25 + 5 + 15, "specialist")
    other = melee.build_fighter("road sergeant", "Lasgun", "2x axe, flak, undersuit, Dodge", name="Ash")
    assert (other.name, other.save, other.cost, len(other.in_hand)) == ("Ash", 5, 80 + 15 + 20 + 10 + 25, 2)
    assert melee.build_fighter("Enforcer Palanite Patrolman, Refractor Field").cost is None
    assert melee.duel(built, other).not_modelled == ()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Orlock Road Sargent", 'Did you mean "Orlock Road Sergeant"'),
        ("Goliath Road Sergeant", "no fighter type is called"),
        ("Road Sergeant, vorpal sword", 'no weapon, armour or skill is called "vorpal sword"'),
        ("", "Give a type and its kit"),
    ],
)
def test_a_type_or_kit_that_is_refused(typed, cause):
    with pytest.raises(melee.MeleeError, match=cause):
        melee.build_fighter(typed)


@pytest.mark.parametrize(
    "text",
    [
        SERGEANT,
        f'"{SERGEANT}"',
        f'fighter\n"{SERGEANT}"',
        f'name,type\n,"{SERGEANT}"',
        f'name,kit\nOrlock Road Sergeant,"{SERGEANT}"',
        f"type,kit\n{SERGEANT}",
        'fighter,kit\nOrlock Road Sergeant,"chainsword, stub gun, mesh armour"',
        "type;weapons;armour\nRoad Sergeant;Chain sword, Stubgun;Mesh",
        'name,type,WS,S,T,W,I,A,save,weapons,skills\n,Road Sergeant,,,,,,,,"chainsword, stub gun",mesh armour',
    ],
)
def test_a_type_and_kit_in_a_table(load, text):
    assert list(load(text).values()) == [melee.build_fighter(SERGEANT)]


def test_a_typed_stat_beats_the_types_and_repeats_are_numbered(load, refusal):
    roster = load("name,type,WS,cost,kit\nAsh,Bruiser,2+,99,\n,Bruiser,,,axe\n,Bruiser,,,")
    assert {name: (each.WS, each.cost) for name, each in roster.items()} == {
        "Ash": (2, 99),
        "Goliath Bruiser": (4, 65),
        "Goliath Bruiser (2)": (4, 55),
    }
    assert 'row 2 (Ash): no fighter type is called "Bruser"' in refusal("name,type\nAsh,Bruser")
    assert 'row 2: no fighter type is called "Bruser"' in refusal("Ash, Bruiser, axe\nBruser, axe")


def test_other_kit_on_the_same_fighter():
    changed = kit.equip(melee.build_fighter(SERGEANT), ["Power axe"], ["light carapace", "Armoured undersuit"])
    assert (changed.save, changed.cost, changed.as_row()["weapons"]) == (3, 80 + 35 + 80 + 25, "Power axe")
    assert kit.equip(melee.load_fighters()["Escher Queen"]).cost is None  # her armour is not named


def test_a_skill_with_a_remark_in_brackets(read):
    roster = read({"skills": ["Dodge (from a charm)", "Hammerhand"]})
    assert (roster["Ash"].skills, roster["Ash"].weapons) == (("Dodge", "Hammerhand"), ())
    assert 'Ash: "Dodge (from a charm)" is read as a plain "Dodge".' in roster.notes


def test_a_reflec_shroud_under_a_worse_typed_save_is_reported_and_does_nothing(load):
    rows = ["Ash,3,3,3,1,4,1,,Plasma pistol,", "Worn,6,1,3,3,4,1,6+,,Reflec shroud", "Bare,6,1,3,3,4,1,6+,,"]
    roster = load("\n".join(["name,WS,S,T,W,I,A,save,weapons,skills", *rows]))
    worn, bare = (melee.duel(roster["Ash"], roster[name]) for name in ("Worn", "Bare"))
    assert (worn.defender_hurt, worn.not_modelled) == (bare.defender_hurt, ("Reflec shroud",))
