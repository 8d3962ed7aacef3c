"""Inventing rules for a designer's own game."""

import os
import textwrap

import pytest
from support import cli, few, figures, reference

import melee
from melee import inventing
from melee.design.guidelines import read_thresholds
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
    (folder / "data" / "guidelines.toml").write_text('dominoes = "none"', encoding="utf-8")  # which is quicker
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


def test_a_part_may_be_a_function_or_a_value_and_the_card_follows_it(coin):
    rules = recipes("coin", pin=["keen", "brutal"])[0].rules
    inventing.save(rules, coin.with_name("found.py"), "mine")
    assert wins("coin") == 0 and wins(rules) == wins("mine") == pytest.approx(4 / 6)
    assert melee.card("coin").steps == ("Hit on 4+. A hit takes 1.",)
    assert melee.card("mine").steps == ("Hit on 3+. A hit takes 2.",)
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


def test_a_designers_measure_decides_invent_and_search(coin):
    """A hit on 4+ or 3+ fells the Ogre only if it takes 2 Wounds."""

    @melee.measure("lethal", guideline="Quick fights", at_least=0.6)
    def lethal(rules, roster):
        return melee.duel(roster["Ogre"], roster["Ogre"], rules).attacker_wins

    found = melee.invent("coin", thresholds={"charge_edge": "none", "no_reply": "none"})
    assert list(found["ruleset"][:2]) == ["keen with brutal", "brutal"]
    assert list(found["lethal"][:2]) == pytest.approx([4 / 6, 3 / 6])
    assert list(found["shortfall_5"][:2]) == pytest.approx([0, 0.1 / 0.6])
    assert list(found["passes_resampled"][:2]) == [1, 0]

    front = melee.search("coin", rulesets=found["rule"], thresholds={"charge_edge": "none", "no_reply": "none"})
    assert set(front["ruleset"]) == {"keen with brutal"} and set(front["shortfall_5"]) == {0}


def test_a_designers_measure_is_taken_again_on_each_other_roster():
    @melee.measure("size", at_least=4)
    def size(rules, roster):
        return len(roster)

    @melee.measure("headsman", at_least=1)
    def headsman(rules, roster):
        return roster["Headsman"].A

    names = ["Orlock Juve", "Orlock Ganger", "Orlock Stimmer", "Headsman"]
    roster = [each.replace(name=name) for each, name in zip(few(), names, strict=True)]
    only = {name: "none" for name in read_thresholds() if name not in ("size", "headsman")}
    table = inventing.robustness("batches", roster=roster, thresholds=only).set_index("kind")
    assert table["size"].to_dict() == {"house": 3, "resampled": 4, "reference": len(reference("necromunda"))}
    assert table["missed"].to_dict() == {"house": "size", "resampled": "", "reference": ""}
    assert table["headsman"].dropna().to_dict() == {"resampled": 2}
