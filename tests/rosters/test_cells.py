"""Stats as people type them."""

import pytest

from melee import MeleeError
from melee.model.cells import Name, Names, OneOf, Strength, Target, WeaponStrength, Whole, YesNo, number_of

COUNT, AP, COVER = Whole(1, 2000), Whole(-10, 5, none=0, signed=True), Whole(0, 100, unit="%")
SKILL, SAVE, STRENGTH = Target(), Target(optional=True), WeaponStrength()
TRAITS = Names(("Parry", "Master-crafted", "Rapid Fire (1)", "Lethal x+", "Accurate x", "Ammo", "Ammo x+"))
PLAY = OneOf(("best", "strike-first"))


@pytest.mark.parametrize(
    ("cell", "spellings", "value"),
    [
        (COUNT, [3, 3.0, "3", " 3 ", "03", "3.0", "3,00", "3E+00", "３", "'3", "3\u200b", "\xa03"], 3),
        (AP, ["-1", "–1", "−1", "- 1", "'-1", -1], -1),
        (AP, ["+1", "1", 1], 1),
        (AP, ["-", "–", "—", "", None, "0", "None"], 0),
        (COVER, ["44", "44%", "44 %"], 44),
        (SKILL, ["3+", "3", 3, "3 +", 3.0], 3),
        (SAVE, ["-", "–", "", None, "NONE", "7+"], 7),
        (STRENGTH, ["S", "s", "S+0", "User", "as user"], Strength(0, True)),
        (STRENGTH, ["S+1", "s + 1", "+1", "Str+1"], Strength(1, True)),
        (STRENGTH, ["S-1", "S−1", "S – 1"], Strength(-1, True)),
        (STRENGTH, ["4", 4.0], Strength(4, False)),
        (STRENGTH, ["-", "–", ""], Strength(0, False)),
        (YesNo(), ["Yes", "TRUE", True, 1, 1.0], True),
        (YesNo(optional=True), ["no", False, 0, "", "–"], False),
        (PLAY, ["Strike first", "STRIKE_FIRST", "strike–first"], "strike-first"),
        (
            TRAITS,
            ["parry; MASTER CRAFTED", "Parry,\nMastercrafted.", ["Parry", "Parry", "master–crafted"]],
            ("Parry", "Master-crafted"),
        ),
        (TRAITS, ["rapid fire 1", "Rapid Fire(1)"], ("Rapid Fire (1)",)),
        (TRAITS, ["lethal 5", "Lethal (5+)", "LETHAL5+", "Lethal: 5+"], ("Lethal 5+",)),
        (TRAITS, ["ammo"], ("Ammo",)),
        (TRAITS, ["ammo 4"], ("Ammo 4+",)),
        (TRAITS, ["", "–", "none", None], ()),
        (TRAITS, ["My own"], ("My own",)),
    ],
)
def test_spellings_of_one_value(cell, spellings, value):
    assert [cell.read(spelling) for spelling in spellings] == [value] * len(spellings)


@pytest.mark.parametrize(
    ("cell", "spellings"),
    [
        (
            COUNT,
            ["", "-", "0", "2001", "1.5", "1,000", "1.000", "1 0", "2²", "3+", "nan", "inf", "1e99", True, "9" * 5000],
        ),
        (SKILL, ["", "1+", "7+", "4++", "3-4"]),
        (SAVE, ["0", "8+", "n/a"]),
        (STRENGTH, ["S1", "S 3", "-1", "Sx2", "21", "1 0"]),
        (WeaponStrength(optional=False), ["", "0"]),
        (YesNo(), ["", "maybe", 2]),
        (PLAY, ["", "bets"]),
        (TRAITS, ["Lethal", "Lethal x+", "Lethal 7+", "Accurate -1", "Accurate 12345678901234567890123", "A\0"]),
        (Name(), ["", "\u200b", "a" * 121, "\x1b[32mGreen", "\ud800"]),
    ],
)
def test_what_is_refused_says_what_to_type(cell, spellings):
    for spelling in spellings:
        with pytest.raises(MeleeError, match="Type ") as caught:
            cell.read(spelling)
        assert str(caught.value).isprintable()


def test_one_trait_cannot_have_two_numbers():
    with pytest.raises(MeleeError, match="two numbers"):
        TRAITS.read("Lethal 5+, Lethal 4+")


def test_a_traits_number():
    traits = TRAITS.read("accurate 2, lethal 5")
    assert [number_of(traits, stem, 9) for stem in ("Accurate", "Lethal", "Ammo")] == [2, 5, 9]
