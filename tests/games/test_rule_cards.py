"""Rule cards say what the engine does."""

import dataclasses
import re

import pytest
from click.testing import CliRunner
from games.card_player import Player

import melee
from melee import card, guidelines, steps
from melee.cli import main
from melee.games import necromunda
from melee.model import registry

PLAIN = melee.load_fighters("necromunda")["Orlock Gunner"].replace(skills="", WS=3, W=2, A=2, I=4, save=5)
KNIFE = PLAIN.weapons[0].replace(name="Knife", S="S", AP=0, D=1, accuracy=0, traits="")
SWORD = KNIFE.replace(name="Sword", AP=-1, accuracy=1, traits="Parry")
PISTOL = KNIFE.replace(name="Pistol", S=3, accuracy=2, traits="Sidearm")
WHIP = KNIFE.replace(name="Whip", traits="Entangle, Versatile")
HOOK = KNIFE.replace(name="Hook", S="S+1", traits="Disarm")
HAMMER = KNIFE.replace(name="Hammer", S="S+3", D=3, accuracy=-1, traits="Unwieldy")
PAIRS = [
    (PLAIN.replace(weapons=[SWORD, HOOK], skills="Scrap Shield"), PLAIN.replace(weapons=[PISTOL, SWORD], I=3)),
    (PLAIN.replace(weapons=[WHIP], A=1), PLAIN.replace(weapons=[SWORD, PISTOL], skills="Counter-attack", WS=4)),
    (PLAIN.replace(weapons=[HAMMER], WS=5, A=1), PLAIN.replace(weapons=[WHIP], I=2, T=4)),
    (PLAIN.replace(weapons=[PISTOL], A=1), PLAIN.replace(weapons=[], W=1, I=3, save="-")),
    (
        PLAIN.replace(weapons=[KNIFE.replace(traits="Paired")], A=1, W=4),
        PLAIN.replace(weapons=[HOOK], skills="Rain of Blows", A=1, W=4),
    ),
]
SETTINGS = {
    "necromunda-2023": [{}, {"charge_bonus": 0}],
    "initiative": [{}, {"ties": "simultaneous", "charge_initiative": 2}, {"ties": "active", "charge_initiative": 0}],
    "batches": [{}, {"charge_bonus": 3}, {"first_batch": "at-least-two"}, {"first_batch": "plain"}],
    "two-at-a-time": [{}, {"charge_bonus": 3}],
    "opposed": [{}, {"charge_bonus": -2}],
    "kill-team-port": [{"play": "block"}, {"empty_hands": True, "pistol_accuracy": True, "play": "strike"}],
    "showdown": [
        {"play": "block"},
        {"blocks": "unspent", "critical": "two-wound-rolls", "unarmed": "strength", "versatile": "halts"},
        {"improbable": True, "versatile_pistols": True, "play": "strike"},
        {"versatile": "off", "play": "strike"},
    ],
}


def play_from_the_card(rules, words=None):
    for pair in PAIRS:
        made = words or card(rules, *pair, seed=1)
        for seed in range(12):
            story = melee.narrate(*pair, rules, exchanges=3, seed=seed)
            ends = Player(made, story).play(exchanges=3)
            assert story.ending.endswith("Attacker: {}. Defender: {}.".format(*ends)), story


@pytest.mark.parametrize(("name", "options"), [(name, each) for name in SETTINGS for each in SETTINGS[name]], ids=str)
def test_set_dice_resolved_from_the_card_end_as_the_engine_ends_them(name, options):
    play_from_the_card(melee.ruleset(name, **options))


@pytest.mark.parametrize("name", SETTINGS)
def test_the_cards_own_two_fighters_can_be_played_from_it_alone(name):
    made = card(name)
    for seed in range(30):
        story = melee.narrate(*made.example.fighters, name, seed=seed)
        assert story.ending.endswith("Attacker: {}. Defender: {}.".format(*Player(made, story).play(exchanges=1)))


def test_a_card_explains_every_trait_and_skill_that_its_fighters_may_have():
    game, made = registry.game("necromunda"), card("two-at-a-time")
    acting = {*game.built_in, *necromunda.names.RARE_TRAITS, *necromunda.names.RARE_SKILLS}
    assert acting - {*game.glossary, *made.traits} == {"Sidearm"}  # which the steps explain
    assert "Plentiful" not in str(made) and "nobody has playtested it" in " ".join(str(made).split())


def test_what_the_recommended_rules_card_calls_weaker_is_worth_less():
    weaker = [name for name, text in card("two-at-a-time").traits.items() if "weaker than in 2023" in text]
    worths = guidelines.worths(rulesets="two-at-a-time").query("ruleset == 'two-at-a-time'").set_index("name")
    assert set(weaker) == {"Paired", "Rain of Blows", "Disarm"}
    assert (worths["change"][weaker] < -0.015).all()


def test_a_critical_is_told_as_one_of_the_hits():
    one_die = PLAIN.replace(weapons=[KNIFE], A=1)
    lines = [line for seed in range(20) for line in melee.narrate(one_die, one_die, "showdown", seed=seed).lines]
    assert {line.result for line in lines if line.dice == (6,) and "hit" in line.text} == {
        "1 hit, including 1 critical"
    }


def test_the_player_goes_wrong_with_another_rules_card():
    with pytest.raises((AssertionError, IndexError)):
        play_from_the_card(melee.ruleset("batches", first_batch="plain"), card("batches"))


def test_a_derived_rules_card_follows_its_parts():
    faces = ["none", "flesh", "serious", "serious", "out", "out"]
    play_from_the_card(steps.derive("batches", "quick", order=necromunda.by_initiative, injury_dice=faces))
    play_from_the_card(steps.derive(melee.ruleset("showdown", play="block"), "keen", critical_on=5))


@pytest.mark.parametrize("name", registry.shipped())
def test_every_shipped_rule_has_steps_credit_and_an_example_with_dice(name):
    made, rules = card(name), melee.ruleset(name)
    assert rules.card and rules.game.card and made.notes == tuple(filter(None, [rules.caveat]))
    assert rules.author in made.credit
    assert 4 <= len(made.example.lines) <= 20 and re.search(r"\[\d+\]", str(made))


def test_a_change_that_the_steps_do_not_follow_is_told_in_its_authors_words():
    def one_die(bout, side, charging):
        """A batch is always one die."""
        return 1

    def heavy(blow, situation):
        """+1 Strength."""
        return blow.replace(S=blow.S + 1)

    made = card(steps.derive("batches", "slow", batch_size=one_die, traits={"Disarm": heavy, "Parry": None}))
    assert made.notes == (
        "In place of what the steps say, this rule has its own batch size. A batch is always one die.",
    )
    assert (made.traits["Disarm"], made.traits["Parry"]) == ("Reworked. +1 Strength.", "Reworked. No effect.")


def test_a_rule_without_words_falls_back_on_its_summary_and_says_so():
    @steps.house_rule("<b>once</b>", learn=["roll together"], options={"extra": steps.option([0, 1], "more dice")})
    def once(bout):
        """Both attack."""
        return steps.in_order(*(steps.attack(steps.pool(bout, side, bout.options.extra)) for side in steps.SIDES))

    made = card(once.replace(extra=1))
    assert made.steps[0] == "Roll together." and "roll to wound" in made.steps[1]
    assert made.notes[0] == "Also, extra is 1: more dice." and "no card of its own" in made.notes[1]
    assert "Counter-attack" in str(made) and "<b>once" not in made.page()


def test_a_copy_of_a_shipped_rule_says_whose_steps_it_shows():
    copied = dataclasses.replace(melee.ruleset("opposed"), exchange=melee.ruleset("batches").exchange, house=True)
    copied = dataclasses.replace(
        copied, parts=melee.ruleset("batches").parts, declared=melee.ruleset("batches").declared
    )
    assert "written for Opposed roll" in card(copied).notes[-1]


def test_the_command_prints_or_writes_a_card(tmp_path):
    assert "first batch is 2 dice bigger" in " ".join(
        CliRunner().invoke(main, ["card", "batches", "--set", "charge_bonus=2"]).output.split()
    )
    CliRunner().invoke(main, ["card", "opposed", "--out", str(tmp_path / "card.html")])
    assert (tmp_path / "card.html").read_text(encoding="utf-8") == card("opposed").page()
    assert "Did you mean" in CliRunner().invoke(main, ["card", "bathces"]).output


def test_the_longest_cards_print_on_one_sheet(browser):
    every_option = dict.fromkeys(["bionic_arm", "improbable", "bulging_biceps", "marksman", "empty_hands"], True)
    page = browser.new_page()
    for rules in (melee.ruleset("showdown", **every_option), "mechwarrior-optional", "necromunda-2026"):
        page.set_content(card(rules).page())
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter"))) == 1
