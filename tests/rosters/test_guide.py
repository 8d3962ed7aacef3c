"""docs/rosters.md agrees with the code."""

import re

import pytest
from support import ROOT

from melee.engine import limits
from melee.rosters import battlescribe, best_weapons, fighter_cards, sheets, workbooks
from melee.rosters.necromunda import items, tools

PAGE = (ROOT / "docs" / "rosters.md").read_text(encoding="utf-8")


def test_the_limits():
    stated = re.findall(r"\| ([0-9,]+)( MB)? \|$", PAGE, re.MULTILINE)
    assert [int(number.replace(",", "")) * (10**6 if unit else 1) for number, unit in stated] == [
        limits.FILE_BYTES,
        limits.ROWS,
        sheets.COLUMNS,
        workbooks.UNPACKED_BYTES,
        workbooks.CELLS,
        workbooks.SPANNED_CELLS,
        battlescribe.UNPACKED_BYTES,
        tools.MOST_TAGS,
        tools.MOST_EMPTY_TAGS,
        battlescribe.MOST_TAGS,
        battlescribe.MOST_ITEMS,
        fighter_cards.MOST_ITEMS,
        items.MOST_UNKNOWN,
        best_weapons.MOST_FIGHTS,
    ]


def test_the_error(refusal):
    row = ",3,3,1,3+,1,-,\n"
    text = f"name,WS,S,T,W,I,A,save,weapons\nBrakka,8+{row}Tuppence,5+{row}Tuppence,5+{row}"
    assert refusal(text, name="gang.csv") in PAGE


@pytest.mark.parametrize(
    ("game", "header", "novice", "regular", "specialist"),
    [
        ("necromunda", "WS,S,T,W,I,A,save,weapons", "5,3,3,2,4,1,,", "4,3,3,1,4,2,,", "5,3,3,2,4,2,,"),
        ("necromunda-1995", "WS,BS,S,T,W,I,A,save,weapons", "2,3,3,3,2,3,1,,", "3,3,3,3,1,3,2,,", "4,3,3,3,1,3,1,,"),
        ("necromunda-2026", "WS,S,T,W,I,A,save,weapons", "5,3,3,2,4,1,6,", "4,3,3,1,4,2,6,", "5,3,3,2,4,2,6,"),
        ("kill-team", "W,weapons", "14,Bayonet", "7,Choppa", "7,Power klaw"),
        ("space-hulk", "dice,rank,style,weapons", "1,0,trained,Pistol", "1,1,trained,", "2,0,trained,Power fist"),
        ("mechwarrior", "STR,RFL,WIL,skill,armour,cover,weapon", "4,4,4,1,0,0,", "4,4,4,1,1,40,", "4,4,4,3,0,0,"),
    ],
)
def test_roles_follow_the_stated_rule(load, game, header, novice, regular, specialist):
    roster = load(f"name,{header}\nA,{novice}\nB,{regular}\nC,{specialist}", game=game)
    assert [fighter.role for fighter in roster.values()] == ["novice", "regular", "specialist"]
