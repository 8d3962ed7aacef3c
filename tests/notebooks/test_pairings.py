"""The `matchup` and `sweep` notebooks, and what they and `charge` ask of two fighters."""

import nbformat
import pytest
from pages import Page
from support import few, headline, notebook, reference

import melee
from melee import pairing, steps, words
from melee.model import registry
from melee.publish import cells, notebooks
from melee.publish.plan import choose

JUVE, GANGER, STIMMER, HEADSMAN = few()
TWO = ["necromunda-2023", "opposed"]


def shown(name, **given):
    return Page(name, **given).text()


def test_a_matchups_favourite_turns_with_the_fighters():
    def answer(attacker, defender, rulesets=TWO):
        return repr(Page("matchup", attacker=attacker, defender=defender, rulesets=rulesets).answer())

    assert "Ref Stimmer, charging, is the favourite under 2023 rules and Opposed roll" in answer(STIMMER, JUVE)
    assert "Ref Stimmer is the favourite under 3 of 3 rules" in answer(JUVE, STIMMER, [*TWO, "batches"])
    assert "about even" in answer(JUVE, JUVE, "opposed (charge_bonus=0)")


def test_a_matchups_headline_says_what_the_charge_has_to_do_with_it():
    charged = melee.duel(GANGER, HEADSMAN, "opposed", "finish").defender_wins
    said = headline(Page("matchup", attacker=HEADSMAN, defender=GANGER, rulesets="opposed"))
    assert "to the finish" in said
    assert f"When it is charged instead, {HEADSMAN.name} wins {words.chance(charged)}." in said


def test_a_matchup_draws_the_damage_that_each_takes():
    """One blow in the first exchange: 4+ to hit, 4+ to wound and no save."""
    one_die = JUVE.replace(WS=4, S=3, T=3, W=1, A=1, save="-", weapons=[], skills=[])
    page = Page("matchup", attacker=one_die, defender=one_die, rulesets="necromunda-2023 (charge_bonus=0)", exchanges=1)
    page.damage()
    assert [bar.get_height() for bar in page.value("panels", after="damage")[0].patches] == pytest.approx([0.75, 0.25])


def test_two_rules_of_one_title_stay_apart():
    for name, side in (("v1", steps.ATTACKER), ("v2", steps.DEFENDER)):
        steps.house_rule(name, title="Mine")(lambda bout, side=side: steps.attack(steps.pool(bout, side)))
    answer = repr(Page("matchup", attacker=JUVE, defender=JUVE, rulesets="v1,v2", exchanges=1).answer())
    assert "attacker, charging, is the favourite under Mine." in answer
    assert "defender is the favourite under v2." in answer


@pytest.mark.parametrize("game", registry.shipped_games())
def test_hurt_has_one_meaning(game):
    a, b = list(reference(game).values())[1:3]
    injuries, odds = pairing.injuries(a, b, exchanges=2), melee.compare(a, b, exchanges=2)
    assert "Hurt" not in injuries
    for side, rows in injuries.groupby("side"):
        assert list(rows.select_dtypes(float).sum(axis=1)) == pytest.approx([1] * len(rows))
        assert list(1 - rows["Unhurt"]) == pytest.approx(list(odds[f"{side}_hurt"]))


def test_one_more_attack_is_the_chargers_alone():
    attack, skill, _ = pairing.one_step_better(STIMMER, STIMMER, "kill-team-port").itertuples()
    assert (attack.step, attack.before, attack.edge) == (
        "One more attack",
        pytest.approx(0.51, abs=0.005),
        pytest.approx(0.65, abs=0.005),
    )
    assert skill.step == "The last step of WS"
    assert skill.before == pytest.approx(melee.duel(STIMMER.replace(WS=3), STIMMER, "kill-team-port").edge)


def test_a_sweep_takes_any_axes_and_field():
    vary = {"attacker.weapons": ["Chainsword", "Power sword"], "defender.T": "3..4", "charge_bonus": [0, 1]}
    text = shown("sweep", rulesets=TWO, vary=vary, field="no_reply")
    assert "the chance of no reply" in text and "the defender's T at 3" in text and "is highest with " in text


def test_a_sweep_is_in_a_players_words_and_names_all_that_tie():
    """The Stimmer's AP of -1 leaves nothing of a 6+ save."""
    vary = {"defender.save": ["4+", "6+", "-"], "attacker.WS": [3, 2]}
    page = Page("sweep", attacker=STIMMER, defender=GANGER, rulesets="necromunda-2023", vary=vary)
    assert "highest with the defender's save at 6+ or none and the attacker's WS at 2+." in repr(page.answer())
    assert f"is {words.chance(melee.duel(STIMMER, GANGER).attacker_wins)} as they stand" in headline(page)
    assert " at -" not in page.text() and " at 7" not in page.text()


def test_a_sweep_of_damage_is_not_shown_as_a_chance():
    vary = {"attacker.A": [1, 2]}
    page = Page("sweep", attacker=JUVE, defender=STIMMER, rulesets=TWO, vary=vary, field="defender_damage_taken")
    assert "%" not in page.text().partition("Terms")[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"vary": {"attacker.Atacks": [1]}}, "vary: .*Atacks"),
        ({"vary": {"attacker.WS": [9]}}, r"vary: .*2\+ to 6\+"),
        ({"field": "edg"}, 'field: .*Did you mean "edge"'),
    ],
)
def test_a_sweeps_slip_is_refused_with_no_kernel(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        notebooks.find("sweep").check(given)


def test_an_own_notebook_declares_its_checks(tmp_path):
    path = notebook(
        tmp_path / "mine.ipynb", "assert dice < 9, 'dice: type 8 or fewer.'", "1 / 0", parameters="dice = 1"
    )
    document = nbformat.read(path, 4)
    document.cells[1].metadata["tags"] = ["checks"]
    cells.check(document, {})
    with pytest.raises(melee.MeleeError, match="dice: type 8 or fewer"):
        cells.check(document, {"dice": 9})


@pytest.mark.parametrize("game", ["hit-pool", "stances", "opposed-d20", "highest-die"])
def test_the_general_pages_serve_a_designers_own_game(game, folder):
    own = {"game": game, "attacker": "", "defender": ""}
    text = shown("charge", **own, attack_counts=[1, 2], charge_bonuses=[0])
    assert "the charger wins" in text
    assert ("One more attack" in text) == (game in ("hit-pool", "highest-die"))
    assert "unhurt" in shown("matchup", **own, exchanges=2, exchanges_shown=1)
    assert "the attacker's chance to win" in shown("sweep", **own, vary={})


@pytest.mark.parametrize("game", list(registry.shipped_games())[1:])
def test_the_general_pages_serve_every_game(game):
    runs = choose([], ["charge", "matchup", "sweep", "outnumbered", "gangs", "start-here"], {"game": game})
    assert runs[0].parameters["attacker"] == ""
    small = {"attack_counts": [1, 2], "ws_values": registry.game(game).skills[:2], "charge_bonuses": [1]}
    assert "edge" in Page("charge", game=game, rulesets=registry.compared(game)[:1], **small).heatmaps().title
