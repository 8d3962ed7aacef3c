"""The `matchup` and `sweep` notebooks, and what they and `charge` ask of two fighters."""

import nbformat
import pytest
from pages import Page
from support import ROOT, few, notebook, reference

import melee
from melee import pairing, steps
from melee.model import registry
from melee.present import style
from melee.publish import cells, notebooks
from melee.publish.plan import choose

JUVE, GANGER, STIMMER, HEADSMAN = few()
TWO = ["necromunda-2023", "opposed"]


def shown(name, **given):
    """The text of all that a notebook shows."""
    document = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4)
    names = cells.defaults(document) | given
    with style.styled():
        outputs = [cells.run(cell, names) for cell in cells.code_cells(document)[1:]]
    return "\n".join(repr(each) for output in outputs for each in output)


def test_a_matchups_favourite_turns_with_the_fighters():
    def answer(attacker, defender, rulesets=TWO):
        return repr(Page("matchup", attacker=attacker, defender=defender, rulesets=rulesets).answer())

    assert "Ref Stimmer is the favourite under every rule" in answer(STIMMER, JUVE)
    assert "Ref Stimmer is the favourite under every rule" in answer(JUVE, STIMMER)
    assert "about even" in answer(JUVE, JUVE, "opposed (charge_bonus=0)")


def test_two_rules_of_one_title_stay_apart():
    for name, side in (("v1", steps.ATTACKER), ("v2", steps.DEFENDER)):
        steps.house_rule(name, title="Mine")(lambda bout, side=side: steps.attack(steps.pool(bout, side)))
    answer = repr(Page("matchup", rulesets="v1,v2", exchanges=1).answer())
    assert "attacker is the favourite under Mine." in answer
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
    assert ("one more attack" in text) == (game in ("hit-pool", "highest-die"))
    assert "unhurt" in shown("matchup", **own, exchanges=2, exchanges_shown=1)
    assert "the attacker's chance to win" in shown("sweep", **own, vary={})


@pytest.mark.parametrize("game", list(registry.shipped_games())[1:])
def test_the_general_pages_serve_every_game(game):
    runs = choose([], ["charge", "matchup", "sweep", "explorer", "guidelines"], {"game": game})
    assert runs[0].parameters["attacker"] == ""
    small = {"attack_counts": [1, 2], "ws_values": registry.game(game).skills[:2], "charge_bonuses": [1]}
    assert "edge" in Page("charge", game=game, rulesets=registry.compared(game)[:1], **small).heatmaps().title
