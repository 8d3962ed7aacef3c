"""Inventing rules for a designer's own game."""

import os
import textwrap

import pytest
from support import cli, figures

import melee
from melee import inventing
from melee.design.recipes import recipes

COIN = '''
from melee import steps

BETTER = 1


def usual(bout):
    """Hit on 4+."""
    return 4


@steps.step
def eased(needs):
    return steps.in_order(needs - BETTER)


@steps.ingredient("to_hit", keeps={"Lucky": "As ever."})
def keen(bout):
    """Hit on 3+."""
    return eased(4)


@steps.ingredient("harm")
def brutal():
    """A hit takes 2 Wounds."""
    return 2


@steps.game("coin", ingredients=[keen, brutal])
class Fighter:
    W: int = steps.health(1, 3)


@steps.ruleset(
    "coin",
    game="coin",
    parts={"to_hit": usual, "harm": 1},
    card=["{to_hit} A hit takes {harm}."],
    card_traits=lambda rules: {"Lucky": "Nothing."},
)
def exchange(bout):
    hit = steps.in_order(bout.parts.to_hit(bout)).then(lambda needs: steps.passes("To hit", needs))
    return hit.then(lambda hits: steps.damage(bout, bout.passive, bout.parts.harm) if hits else None)
'''


def write(path, text):
    """As a later save, however coarse the file system's clock."""
    later = path.stat().st_mtime + 5 if path.exists() else None
    path.write_text(text, encoding="utf-8")
    if later:
        os.utime(path, (later, later))


@pytest.fixture
def coin(folder):
    write(folder / "games" / "coin.csv", "name,role,W\nOgre,specialist,2\n")
    write(folder / "games" / "coin.py", COIN)
    return folder / "games" / "coin.py"


def wins(rules):
    ogre = melee.load_fighters("coin")["Ogre"]
    return melee.duel(ogre, ogre, rules).attacker_wins


def test_the_command_invents_for_warband_and_the_saved_rule_opens_from_the_games_folder(folder):
    found = melee.invent("warband")
    assert "furious charge" in found["ruleset"][0] and found.attrs["searched"] == 3 * 2
    assert dict(zip(found["ruleset"], found["same_as"], strict=True))["Warband unchanged"] == "warband"
    assert found["same_as"][0] == ""

    result = cli("invent", "--game", "warband", "--save", "games/found.py")
    assert result.stdout.startswith(f"1. {found['rule'][0].title}") and "reference roster" not in result.stdout
    assert "same odds as the ruleset warband" in result.stdout
    best, roster = found["rule"][0], melee.load_fighters("warband")
    pair = roster["Captain"], roster["Ogre"]
    assert figures(melee.duel(*pair, best.name, "finish")) == figures(melee.duel(*pair, best, "finish"))
    assert melee.duel(*pair, best).edge > melee.duel(*pair, "warband").edge
    assert melee.invent("warband", finalists=1)["same_as"][0] == best.name


def test_a_part_may_be_a_function_or_a_value(coin):
    rules = recipes("coin", pin=["keen", "brutal"])[0].rules
    inventing.save(rules, coin.with_name("found.py"), "mine")
    assert wins("coin") == 0 and wins(rules) == wins("mine") == pytest.approx(4 / 6)
    assert melee.card("mine").traits == {"Lucky": "Nothing. As ever."}


def test_a_find_follows_an_edit_to_its_game(coin):
    rules = melee.invent("coin", pin=["keen", "brutal"])["rule"][0]
    write(coin, COIN.replace("BETTER = 1", "BETTER = 2"))
    assert wins(rules) == pytest.approx(5 / 6)
    write(coin, COIN.replace("[keen, brutal]", "[brutal]"))
    with pytest.raises(melee.MeleeError, match="run that line again"):
        wins(rules)


def test_the_lines_that_the_error_shows_give_a_game_an_ingredient(folder):
    error = cli("invent", "--game", "regiments").stderr
    assert "add ingredients=[big_charge] to its @steps.game" in error
    file, lines = folder / "games" / "regiments.py", textwrap.dedent(error.split("\n\n")[1])
    before, _, after = file.read_text(encoding="utf-8").partition("@steps.game(")
    name, _, after = after.partition(",")
    write(file, f"{before}{lines}\n@steps.game({name}, ingredients=[big_charge],{after}")
    assert recipes("regiments")[-1].rules.options.charge_bonus == 2


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("[keen, brutal]", "[keen, usual]", "plain function"),
        ('ingredient("harm")', 'ingredient("hurt")', r'parts={"hurt": '),
        ("def brutal()", "def brutal(bout)", "Take no arguments"),
    ],
)
def test_a_slip_in_an_ingredient_is_explained(coin, right, wrong, message):
    write(coin, COIN.replace(right, wrong))
    with pytest.raises(melee.MeleeError, match=message):
        melee.invent("coin")
