"""The space-hulk notebook. The expected odds are worked by hand."""

import re

import pytest
from pages import Page
from support import REFERENCE, reference

import melee
from melee import steps
from melee.findings import space_hulk
from melee.rosters.roster import Roster

MODELS = melee.load_fighters("space-hulk")


def test_changed_parameters_reach_the_page():
    given = {"model": "Ref Captain", "enemy": "Ref Terminator", "models": "Ref Sergeant,Ref Terminator"}
    page = Page("space-hulk", roster=REFERENCE / "space-hulk", top_bonus=2, even_within=20, **given)
    # 1d6+2 against 2d6 wins 126 and loses 58 ways in 216: 126 / 184 is 68%.
    assert repr(page.answer()).startswith("Near enough.")
    assert "1d6+2 costs the same as 2d6 (the best of 2 dice), and beats it in 68% of fights" in repr(page.answer())
    assert "Ref Captain fights with 2d6+3" in repr(page.building())
    one_roll, enemy, models = page.or_chart().data, page.enemy_chart().data, page.models_chart().data
    assert one_roll.iloc[0][["wins", "ties", "loses"]].tolist() == pytest.approx([126 / 216, 32 / 216, 58 / 216])
    assert enemy.set_index("dice").loc["1d6+1", "wins"] == pytest.approx(21 / 31)
    assert list(models["attacker_wins"]) == pytest.approx([0.5, 21 / 31, 10 / 31, 0.5])


def test_the_answer_turns_with_what_counts_as_even():
    assert re.match(r"No\..* 1d6\+4 costs .* 3d6 .* in 92% .* from 68% to 92%", repr(Page("space-hulk").answer()))
    assert repr(Page("space-hulk", even_within=20).answer()).startswith("Only some of them")
    assert "The rungs above it are ours" in repr(Page("space-hulk", top_bonus=5).answer())


def test_the_true_order():
    chart = Page("space-hulk").true_order_chart()
    # 1d6+2 beats 3d6 in 656 ways of 1,296 and ties in 208, which leaves 432: 656 / 1,088 is 60.3%.
    assert chart.title.startswith(
        "3d6 is on rung 7 of Space Hulk: XT's ladder, yet 1d6+2 from rung 5 beats it in 60.3%"
    )
    order = list(chart.data["dice"])
    assert (len(order), order[0], order[-1]) == (11, "1d6+4", "1d6−2")
    assert order.index("1d6+2") < order.index("3d6")


def test_a_die_against_a_bonus():
    wins = Page("space-hulk").die_chart().data.set_index(["dice", "gain"])["wins"]
    # 2d6 against 1d6 wins 125 and loses 55 ways in 216.
    assert wins["1d6"].tolist() == pytest.approx([125 / 180, 21 / 31, 26 / 32])


def test_the_corridor():
    given = {"model": "Terminator", "models": "Terminator,Terminator Librarian", "queue": 3}
    page = Page("space-hulk", ruleset="space-hulk-3e (guard=True)", **given)
    held, lasts = page.corridor_grid().data, page.corridor_chart().data
    # 1d6 against 3d6 wins 225 and loses 855 ways in 1,296. A Librarian's 20 psi always last for three.
    wins = [(225 / 1080) ** number for number in (1, 2, 3)]
    kills = held.set_index(["marine", "ruleset"])["attackers_lost"]
    assert kills["Terminator", "space-hulk-1e"] == pytest.approx(sum(wins))
    assert kills["Terminator Librarian", "space-hulk-3e"] == pytest.approx(3)
    assert list(lasts.query("ruleset == 'space-hulk-xt'")["defender_wins"]) == pytest.approx(wins)
    assert (
        "Third edition, on Guard, the average number killed is 3.00 for Terminator Librarian"
        in page.corridor_grid().title
    )


def test_the_best_model_turns_with_the_ruleset():
    models = ["Terminator with lightning claws", "Terminator Librarian"]
    assert "average: Terminator with lightning claws" in Page("space-hulk", models=models).models_chart().title
    assert (
        "average: Terminator Librarian"
        in Page("space-hulk", models=models, ruleset="space-hulk-3e").models_chart().title
    )


@pytest.mark.parametrize("rules", [("space-hulk-3e", {"guard": True}), ("space-hulk-1e", {"parries": True})])
def test_models_share_a_column_only_if_they_fight_alike(rules):
    rules = melee.ruleset(rules[0], facing="side", **rules[1])
    for own, other, wins in space_hulk.model_against_model(MODELS.values(), rules).itertuples(index=False):
        assert wins == pytest.approx(melee.duel(MODELS[own], MODELS[other], rules, "finish").attacker_wins)


def test_a_house_skill_tells_apart_two_models_with_the_same_dice():
    @steps.skill("Ambush", game="space-hulk")
    def ambush(fighter, situation):
        return fighter.replace(rank=1) if situation.enemy.name == "Prey" else fighter

    marine = MODELS["Terminator"]
    cast = [marine, marine.replace(name="Prey"), marine.replace(name="Hunter", skills="Ambush")]
    grid = space_hulk.by_kind(space_hulk.model_against_model(cast), cast)
    # 1d6+1 against 1d6 wins 21 and loses 10 ways in 36.
    assert sorted(grid.loc["Hunter (1d6)"]) == pytest.approx([0.5, 0.5, 21 / 31])


def test_names_stay_text_and_what_is_not_modelled_is_said():
    odd = reference("space-hulk")["Ref Claws"].replace(name="<script>$5_{x}$", traits="Acid")
    page = Page("space-hulk", model=odd, enemy=odd, models=[odd])
    assert "Not modelled: Acid" in repr(page.building())
    for block in (page.building(), page.models_chart(), page.models_table()):
        assert "&lt;script&gt;$5_{x}$" in block.html and "<script>" not in block.html


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"enemy": "Brodlord"}, 'enemy: .* Did you mean "Broodlord"'),
        ({"models": ["Terminatr"]}, 'models: .* Did you mean "Terminator"'),
        ({"ruleset": "batches"}, "ruleset: batches does not build Space Hulk dice"),
        ({"queue": 0}, "queue: .*1 to 100"),
        ({"top_bonus": 1}, "top_bonus: .*2 to 8"),
        ({"roster": Roster(MODELS["Terminator"].replace(name=n) for n in range(41))}, "models: .*limit is 40"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        Page("space-hulk", **given)
