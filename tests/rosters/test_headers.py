"""Nothing in a table that could change the odds is passed over in silence."""

import pandas as pd
import pytest
from click.testing import CliRunner

import melee
from melee import cli

STATS = "name,WS,S,T,W,I,A"
HEAD = f"{STATS},save,weapons"
ASH = "Ash,3+,3,3,1,4+,1"


def about(figure):
    return pytest.approx(figure, abs=5e-7)


@pytest.mark.parametrize("header", ["wargear", "Equipment", "Gear 1", "Special Rules", "Abilities", "Skills & Wargear"])
def test_a_column_of_gear(load, header):
    roster = load(f"{HEAD},skills,{header}\n{ASH},-,-,,\nBo,6+,1,3,3,4+,1,-,-,,Refractor field")
    assert (melee.duel(*roster.values()).defender_hurt, roster.notes) == (about(0.395062), ())


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Armour,weapons", '5+,"Axe, Stub gun"'),
        ("Armour Save,Melee Weapon,Pistol,Ranged weapon", "5,axe,Stubgun,Lasgun"),
        ("save,weapons,Equipment", '5+,Axe,"Axe, Stub gun, Autogun"'),
        ("save,weapons,skills", "5+,Axe, Stub gun"),
        ("save,weapons", '5+,"Lasgun, Axe, Hand flamer, Stub gun"'),
    ],
)
def test_the_same_kit_under_other_headers(load, header, cells):
    assert load(f"{STATS},{header}\n{ASH},{cells}") == load(f'{HEAD}\n{ASH},5+,"Axe, Stub gun"')


def test_an_empty_save_is_worked_out_and_a_typed_one_stands(load):
    roster = load(f"{HEAD},armour\n{ASH},,,Mesh\nBo,3,3,3,1,4,1,6+,,Mesh")
    assert [each.save for each in roster.values()] == [5, 6]
    assert roster.notes == (
        "Bo's save is 6+ as typed, though its armour gives 5+. Leave the save empty to have it worked out.",
    )


def test_spare_columns_are_named_once(load):
    roster = load(f"{HEAD},XP,Mood,source\n{ASH},-,,1,sour,me\nBo,3,3,3,1,4,1,-,,2,,me")
    assert roster.notes == roster.notes_on(roster["Bo"]) == ('These columns of fighters are not read: "XP", "Mood".',)
    idle = load(f"{HEAD},XP,BS\n{ASH},-,,1,4+")
    assert (len(idle.notes), idle.notes_on(idle["Ash"])) == (1, ())


@pytest.mark.parametrize(
    ("more", "rows"),
    [
        ("cost,M,Wil", [f"{ASH},-,Axe,lots,fast,?", ",,,,,,,,,570,,"]),
        ("cost,Cost", [f"{ASH},-,Axe,5,10"]),
        ("type", [f"{ASH},-,Axe,Big fellow", ",,,,,,,,,Juves"]),
        ("Damage", [f"{ASH},-,Axe,none so far"]),
        ("Equipment", [f"{ASH},-,Axe,{'word ' * 50}", ",,,,,,,,,a footnote"]),
    ],
)
def test_a_column_that_was_once_spare_never_stops_a_file(load, more, rows):
    (ash,) = load("\n".join([f"{HEAD},{more}", *rows])).values()
    assert ash.weapons == load(f"{HEAD}\n{ASH},-,Axe")["Ash"].weapons


def test_move_willpower_and_cost(load):
    (ash,) = load(f'{HEAD},Move,Willpower,Credits\n{ASH},-,,"5""",10+,95 credits').values()
    assert (ash.M, ash.Wil, ash.cost) == (5, 10, 95)


def test_a_list_without_quotes_runs_on_into_a_spare_column(load):
    roster = load(f"{HEAD},skills,source\n{ASH},-,Chainaxe,True Grit, Berserker\nBo,3,3,3,1,4,1,-,,Dodge,my notes")
    assert [each.skills for each in roster.values()] == [("True Grit", "Berserker"), ("Dodge",)]


def test_a_third_weapon_gets_a_note(load):
    (note,) = load(f'{HEAD}\n{ASH},-,"Stub gun, Laspistol, Power axe"').notes
    assert "does not use: Power axe" in note


@pytest.mark.parametrize(
    ("others", "in_hand"),
    [
        ("Stick,S,,1,Melee", ["Stick"]),
        ("Stick,3,,1,Sidearm", ["Stick"]),
        ("Stick,S,,1,\nPistol,3,,1,Sidearm", ["Rivetter", "Stick"]),  # this table does not mark its blades
    ],
)
def test_an_own_gun_is_passed_over_where_its_table_marks_the_others(load, others, in_hand):
    roster = load(f'{HEAD}\n{ASH},-,"Rivetter, Stick"', f"name,S,AP,D,traits\nRivetter,4,,1,Rending\n{others}")
    assert [each.name for each in roster["Ash"].in_hand] == in_hand
    assert any("passed over as a gun" in note for note in roster.notes) == (in_hand == ["Stick"])


@pytest.mark.parametrize(("game", "stats"), [("necromunda-2026", "4,3,3,1,3,1"), ("necromunda-1995", "4,3,3,1,3,1")])
def test_a_gun_is_passed_over_in_the_other_editions(load, game, stats):
    roster = load(f'{HEAD},BS\nAsh,{stats},6+,"Lasgun, Chainsword, Stub gun",3', game=game)
    assert roster["Ash"].as_row()["weapons"] == "Chainsword, Stub gun"


def test_a_table_of_weapons_as_the_book_prints_it(load):
    arms = "Weapon,Rng S,Rng L,Acc S,Acc L,Str,AP,D,Am,Traits\nHook,-,E,-,+1,S,-,1,-,\nCable,E,3,-1,-,S,-,1,-,"
    hook, cable = load(f'{HEAD}\n{ASH},-,"Hook, Cable"', arms)["Ash"].weapons
    assert (hook.accuracy, cable.accuracy, cable.reach, cable.traits) == (1, -1, 3, ("Melee", "Versatile"))


def test_an_old_copy_of_our_weapons_keeps_their_costs(load):
    roster = load(f"{HEAD}\n{ASH},-,Axe", 'name,S,AP,D,accuracy,traits\nAxe,S+1,-,1,0,"Disarm, Melee"')
    assert (roster["Ash"].weapons[0].cost, roster.notes) == (10, ())


def test_a_datacards_headers(load, refusal):
    fighters, arms = "Name,Wounds,Weapon\nNob,14,Big klaw\nBoy,10,Choppa", "Name,ATK,HIT,DMG,WR\nBig klaw,4,3+,"
    roster = load(fighters, f'{arms}5/7,"Brutal, Shock"', game="kill-team")
    assert melee.duel(*roster.values()).attacker_wins == about(0.738683)
    assert "If a spreadsheet turns that into a date" in refusal(fighters, f"{arms}07-May,", game="kill-team")


@pytest.mark.parametrize("named", [True, False])
def test_a_weapons_stats_on_an_operatives_row(load, named):
    text = "Name,Wounds,Weapon,ATK,HIT,DMG,WR\nScorpion,8,Chainsword,4,3+,4/5,Rending\nBoy,10,Choppa,4,3+,4/5,-"
    if not named:
        text = text.replace("Weapon,", "").replace("Chainsword,", "").replace("Choppa,", "")
    roster = load(text, game="kill-team")
    assert (melee.duel(*roster.values()).attacker_wins, roster.notes) == (about(0.307563), ())


@pytest.mark.parametrize(
    "header",
    [
        "Weapon,S,AP,D,Traits,Weapon,S,AP,D,Traits",
        "Weapon 1,Str 1,AP 1,Dmg 1,Traits 1,Weapon 2,Str 2,AP 2,Dmg 2,Traits 2",
        "Melee weapon,Weapon S,Weapon AP,Weapon D,Weapon traits,Pistol,Weapon S,Weapon AP,Weapon D,Weapon traits",
    ],
)
def test_two_weapons_stats_on_a_gangers_row(load, header):
    (ash,) = load(
        f"{STATS},save,Special rules,{header}\n{ASH},-,Dodge,Hook,S+2,-1,2,Parry,Stub gun,5,,1,Sidearm"
    ).values()
    assert (ash.S, ash.skills) == (3, ("Dodge",))
    assert [(str(each.S), each.AP, each.D, each.traits) for each in ash.weapons] == [
        ("S+2", -1, 2, ("Parry",)),
        ("5", 0, 1, ("Sidearm",)),
    ]


def test_part_of_a_profile_changes_only_that_part(load):
    roster = load(f"{HEAD},AP\n{ASH},-,Axe,-3\nBo,3,3,3,1,4,1,-,Sword,")
    assert [(each.weapons[0].AP, each.weapons[0].traits[0]) for each in roster.values()] == [
        (-3, "Disarm"),
        (-1, "Melee"),
    ]
    assert roster.notes == ("Ash: the AP on its row is taken as that of its Axe.",)


def test_several_files_are_all_read_and_a_duel_shows_only_its_own_notes(tmp_path):
    (tmp_path / "mine.csv").write_text(f"{HEAD},skills\n{ASH},-,,Juggling\nBo,3,3,3,1,4,1,-,,Mime", encoding="utf-8")
    (tmp_path / "theirs.csv").write_text(f"{HEAD}\n{ASH},2+,\nCy,3,3,3,1,4,1,-,", encoding="utf-8")
    paths = [tmp_path / "mine.csv", tmp_path / "theirs.csv"]
    roster = melee.load_fighters("necromunda", paths)
    assert {name: each.save for name, each in roster.items()} == {"Ash": 7, "Bo": 7, "Ash 2": 2, "Cy": 7}
    result = CliRunner().invoke(
        cli.main, ["duel", "Bo", "Cy", "--rules=batches", *(f"--data={each}" for each in paths)]
    )
    assert result.exit_code == 0 and "Mime" in result.stderr and "Juggling" not in result.output


def test_a_missing_value_is_no_roster():
    with pytest.raises(melee.MeleeError, match="is not a path"):
        melee.scorecard("necromunda", roster=pd.NA)


def test_a_weapon_on_a_fighters_row_is_checked_as_one_in_a_table(load, refusal):
    head = f"{HEAD},Str,AP,D,Traits\n{ASH},-,Hook,"
    notes = "\n".join(load(f"{head}1,,1,Pary").notes)
    assert "type S+1" in notes and 'Nearest: "Parry"' in notes
    assert 'row 2 (Ash): its weapon (Hook), AP: "x" is not allowed' in refusal(f"{head}S,x,1,")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f'{HEAD},kit\n{ASH},-,Hook (MC),"Rad-Hook, Hook w/dumdum"', "fighters.csv"),
        ('{"gangers": [{"ws": 3, "s": 3, "t": 3, "w": 1, "i": 3, "a": 1, "equipment": ["Hook"]}]}', "gang.json"),
    ],
)
def test_a_bad_weapon_is_blamed_and_not_those_who_carry_it(refusal, text, name):
    assert refusal(text, "name,S,AP,D\nHook,S,x,1", name=name).splitlines()[2:] == []


def test_an_injury_among_the_gear_and_a_shroud_under_a_better_suit(load):
    roster = load(f'{HEAD},gear\n{ASH},,,"Hand injury, Reflec shroud, Light carapace"')
    assert (roster["Ash"].WS, roster["Ash"].skills) == (3, ("Light carapace",))
    assert roster.notes == ('Ash: its stats are taken as typed, with "Hand Injury" in them.',)
