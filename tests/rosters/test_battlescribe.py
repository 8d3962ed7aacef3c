"""BattleScribe and New Recruit rosters. All are our own."""

import re

import pytest
from rosters.pages_rig import HOOK, PISTOL, RIFLE, as_json, as_xml, ganger, profile, selection, weapon, zipped

import melee

FORMS = {"gang.ros": as_xml, "gang.json": as_json, "gang.rosz": lambda *each: zipped(as_xml(*each))}


@pytest.fixture(params=FORMS)
def read(load, request):
    return lambda *each, **more: load(FORMS[request.param](*each), name=request.param, **more)


def arm(name, attacks, hit, damage, rules="-"):
    cells = {"ATK": attacks, "HIT": hit, "DMG": damage, "WR": rules}
    return selection(name[2:], profiles=[profile(name, "Weapons", cells)])


def operative(name, wounds, *inside, abilities=(), **more):
    stats = profile(name, "Operative", {"APL": "2", "Move": '6"', "Save": "4+", "Wounds": wounds})
    profiles = [stats, *(profile(each, "Abilities", {"Ability": "Words."}) for each in abilities)]
    return selection(name, *inside, kind="model", profiles=profiles, **more)


def test_a_necromunda_gang(read):
    skills = selection("Skills", selection("True Grit", profiles=[profile("True Grit", "Skill", {"Text": "Words."})]))
    kit = [
        weapon(RIFLE),
        weapon(HOOK, credits=25),
        weapon(PISTOL, number=2),
        selection("Mesh Armor", credits=15),
        skills,
    ]
    roster = read(selection("Gang details"), ganger("Ash", *kit, ganger("Pup")))
    ash = roster["Ash"]
    assert (list(roster), ash.WS, ash.T, ash.save, ash.M, ash.Wil, ash.cost) == (["Ash", "Pup"], 3, 4, 5, 5, 7, 85)
    assert [(each.name, str(each.S), each.accuracy) for each in ash.in_hand] == [
        ("Rust hook", "S+2", 1),
        ("Stub gun", "3", 2),
    ]
    assert (len(ash.weapons), ash.skills) == (3, ("True Grit",))


def test_several_models_share_what_was_bought_for_them_all(read):
    roster = read(selection("Squad", ganger("", weapon(HOOK, number=3), number=3), kind="unit"))
    assert {name: len(each.weapons) for name, each in roster.items()} == {"Gunner": 1, "Gunner 2": 1, "Gunner 3": 1}
    assert roster.notes == ()


def test_an_older_file_keeps_its_values_in_attributes_and_calls_a_sidearm_a_pistol(load):
    text = as_xml(ganger("Ash", weapon((*PISTOL[:-1], "Pistol")))).replace("typeName", "profileTypeName")
    text = re.sub(r">([^<>\n]+)</characteristic>", r" value='\1'/>", text)
    assert load(text, name="gang.ros")["Ash"].weapons[0].traits == ("Sidearm",)


def test_a_kill_team(read):
    arms = [arm("⌖ Slugga", "6", "2+", "9/9", 'Range 8"'), arm("⚔ Fists", "3", "3+", "3/4")]
    nob = operative("Nob", "14", *arms, arm("⚔ Big klaw", "4", "3+", "5/7", "Brutal, Shock"))
    boy = operative("Boy", "10", arm("⚔ Choppa", "4", "3+", "4/5", "Waaagh*"), abilities=["Sneaky"], customName="Zog")
    roster = read(nob, boy, operative("Drone", "7", arms[0]), game="kill-team")
    odds = melee.duel(roster["Nob"], roster["Zog"])
    assert (odds.attacker_wins, odds.not_modelled) == (pytest.approx(0.738683, abs=5e-7), ("Sneaky", "Waaagh"))
    assert "fights with Big klaw" in roster.notes[0] and "Drone has no melee weapon" in roster.notes[1]


def test_a_team_s_own_rules_are_named_as_not_applied(read):
    tactic = selection("Tactics", selection("Keen", profiles=[profile("Keen", "Tactics", {"Text": "Words."})]))
    roster = read(tactic, operative("Boy", "10", arm("⚔ Choppa", "4", "3+", "4/5")), game="kill-team")
    assert len(roster.notes) == 1 and 'are not applied: "Keen".' in roster.notes_on(roster["Boy"])[0]


def test_empty_groups_are_no_gear_and_of_two_saves_the_better_counts(read):
    cells = {"WS": "4+", "S": "4", "T": "4", "W": "1", "I": "4+", "A": "1", "Wil": "9+", "Sv": "6+ / 5+"}
    groups = [selection("Character"), selection("Weapons", selection("Trading Post")), selection("Wargear")]
    roster = read(selection("Champion", *groups, profiles=[profile("Champion", "Model", cells)]))
    assert (roster["Champion"].save, roster["Champion"].skills, roster.notes) == (5, (), ())


def test_names_load_as_typed(read, odd_name):
    assert list(read(ganger(odd_name))) == [odd_name]


LAUGHS = '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><roster name="&b;"/>'
OLD_TEAM = operative("Boy", "10", selection("Axe", profiles=[profile("⚔ Axe", "Weapons", {"A": "4", "D": "4/5"})]))


@pytest.mark.parametrize(
    ("data", "name", "game", "cause"),
    [
        (as_xml(), "a.ros", "necromunda", "BattleScribe or New Recruit roster with no fighter"),
        (as_json(), "a.json", "kill-team", "BattleScribe or New Recruit roster with no fighter"),
        ('{"gang": {"gang_variants": []}}', "a.json", "necromunda", "Munda Manager's JSON"),
        (as_xml(ganger("Ash")), "a.ros", "kill-team", 'Give the game "necromunda"'),
        (as_xml(operative("Boy", "10")), "a.ros", "necromunda", 'give the game "kill-team"'),
        (as_xml(OLD_TEAM), "a.ros", "kill-team", "not of Kill Team's 2024 edition"),
        (as_xml(ganger("Ash")), "a.ros", "space-hulk", "no roster of this kind for space-hulk"),
        ('<?xml version="1.0"?><catalogue/>', "a.cat", "necromunda", "It is a BattleScribe catalogue"),
        (as_xml(ganger("Ash"))[:-9], "a.ros", "necromunda", "damaged XML"),
        (LAUGHS, "a.ros", "necromunda", "XML entities"),
        (zipped(LAUGHS), "a.rosz", "necromunda", "XML entities"),
        (zipped(" " * 5_000_000), "a.rosz", "necromunda", "limit of 4 MB"),
        (zipped(as_xml())[:-30], "a.rosz", "necromunda", "zip file that is damaged"),
        (as_xml(ganger("Ash", number=10**8)), "a.ros", "necromunda", "Too many fighters"),
        (as_xml(ganger("Ash", *[selection("Rope")] * 11, number=2000)), "a.ros", "necromunda", "Too many items"),
        (zipped("<roster>" + "<a/>" * 200_000 + "</roster>"), "a.rosz", "necromunda", "Too many tags"),
        ("<html>" + "</p>" * 60_000, "a.html", "necromunda", "Too many tags"),
        ("<html>" + "<br>" * 5_001, "a.html", "necromunda", "Too many line breaks"),
        ("<roster>" + "<a><b>" * 5000 + "</b></a>" * 5000 + "</roster>", "a.ros", "necromunda", "inside one another"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_file_that_is_refused(refusal, data, name, game, cause):
    assert cause in refusal(data, name=name, game=game)
