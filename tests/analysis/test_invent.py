"""Inventing rules: the search against scoring every rule in full, pins, other rosters, and the saved file."""

import math
import runpy

import pytest
from support import ROOT, cli, few, figures, reference, write_roster

import melee
from melee import inventing, steps
from melee.design import invent
from melee.design.guidelines import read_thresholds, shortfalls
from melee.design.measures import Scorer
from melee.design.recipes import recipes
from melee.model import registry
from melee.rosters.roster import Roster

JUVE, GANGER, STIMMER, HEADSMAN = FEW = few()
QUICK = {"dominoes": "none"}
SOME = ["batches of a few", "last blow", "no charge die"]
GUIDELINES = [f"guideline_{number}" for number in (1, 2, 3, 4)]
BONUS = 1


def extra_help(bout):
    return BONUS + bout.options.steady


@inventing.ingredient("charged", learn="stand firm", options={"steady": [1, 0]}, keeps={"Disarm": "As usual."})
def stand_firm(bout, dice):
    """A charger has −1 to hit, and −{steady} more."""
    # Only the charger's dice change.
    return dice.modified(-extra_help(bout)) if dice.side == steps.ATTACKER else dice


def test_the_first_rule_on_the_shipped_roster_meets_all_four_and_its_file_gives_the_same_odds(tmp_path):
    found = melee.invent(finalists=1)
    best, roster = found["rule"][0], melee.load_fighters("necromunda")
    assert found["guidelines_met"][0] == 4 and found.attrs["searched"] > 3_000 and not registry.house_rulesets
    assert melee.scorecard("necromunda", rulesets=[best])[GUIDELINES].all(axis=None)
    assert "playtested" in found["caveat"][0] and found["same_as"][0] == "two-at-a-time"

    file = inventing.save(best, tmp_path / "mine.py", "my rule")
    saved = runpy.run_path(file)["rule"]
    assert len(file.read_text(encoding="utf-8").splitlines()) < 40 and saved.new_steps == best.new_steps
    for a, b in [("Goliath Stimmer", "Escher Queen"), ("Cawdor Brethren", "Orlock Gunner")]:
        pair = roster[a], roster[b]
        assert figures(melee.duel(*pair, "my rule", "finish")) == figures(melee.duel(*pair, best, "finish"))


def test_other_thresholds_find_another_rule():
    def best(**thresholds):
        return melee.invent(roster=FEW, thresholds=QUICK | thresholds, ingredients=SOME, finalists=1).iloc[0]

    always_replies, never_both = best(no_reply=0, mutual=1, chance_charging=0), best(mutual=0, chance_charged=0)
    assert "last blow" in always_replies["ruleset"] and always_replies["no_reply"] == 0
    assert "batches" in never_both["ruleset"] and never_both["mutual"] == 0
    assert always_replies["guidelines_met"] == never_both["guidelines_met"] == 4


def test_where_todays_rule_passes_the_smallest_change_is_none():
    easy = QUICK | {"no_reply": 1, "charge_edge": "none"}
    assert melee.invent(roster=[STIMMER], thresholds=easy, finalists=1)["ruleset"][0] == "2023 rules unchanged"


@pytest.mark.parametrize(
    "changes",
    [
        {"chance_charged": 0, "chance_charging": 0.05},
        {"fear": 0.99},
        {"new_steps": 1, "no_reply": 0.05, "mutual": 0.01},
        {"new_steps": "none", "charge_edge": [0.05, 0.2]},
    ],
)
def test_pruning_changes_no_winner(changes):
    thresholds, space = read_thresholds(QUICK | changes), recipes("necromunda", SOME)
    scorer = Scorer(Roster(FEW))

    def rank(recipe):
        row = {name: scorer[recipe.rules][name] for name in thresholds}
        margin = min(thresholds[name].margin(name, value) for name, value in row.items() if name != "new_steps")
        return (
            round(sum(shortfalls(row, thresholds).values()), 9),
            (len(recipe.learn), recipe.used != ()),
            -margin,
            len(recipe.used),
        )

    expected = []
    for recipe in sorted(space, key=rank):
        if not any(recipe.idea == each.idea or (each.idea and each.idea < recipe.idea) for each in expected):
            expected.append(recipe)
    found = melee.invent(roster=FEW, thresholds=QUICK | changes, ingredients=SOME, finalists=2)
    assert list(found["ruleset"]) == [recipe.rules.name for recipe in expected[:2]]
    assert list(found["margin"]) == [-rank(recipe)[2] for recipe in expected[:2]]
    assert found.attrs["searched"] == len(space) == 4 * 3 * 2


def test_pruning_on_the_count_of_dominoes_changes_no_winner():
    easy = {"chance_charged": 0, "chance_charging": 0, "no_reply": 0.45, "charge_edge": [-1, 1]}
    only = ["batches of a few"]
    card = melee.scorecard(roster=FEW, rulesets=[each.rules for each in recipes("necromunda", only)], thresholds=easy)
    passing = card[card[GUIDELINES].all(axis=1)].sort_values("new_steps", kind="stable")
    limits = {name: each for name, each in read_thresholds(easy).items() if name != "new_steps"}
    margins = {
        row["ruleset"]: min(limits[name].margin(name, row[name]) for name in limits) for _, row in passing.iterrows()
    }
    assert len(set(margins.values())) > 1
    assert melee.invent(roster=FEW, thresholds=easy, ingredients=only)["ruleset"][0] == max(margins, key=margins.get)


def test_a_pinned_ingredient_or_value_is_in_every_rule():
    for recipe in recipes("necromunda", pin={"Last blow": True, "cap": False, "last_dice": 3, "charge_bonus": 0}):
        options = recipe.rules.options
        assert (options.last_dice, options.charge_bonus) == (3, 0) and "most_dice" not in options
    assert all("brace" in each.rules.name for each in recipes("necromunda", SOME, pin="brace"))


def test_a_designers_ingredient_is_searched_and_saved_with_all_that_it_names(tmp_path):
    found = melee.invent(roster=[STIMMER], thresholds=QUICK, ingredients=[], add=[stand_firm], pin=["stand firm"])
    best = found["rule"][0]
    assert best.summary == "A charger has −1 to hit, and −1 more." and best.new_steps == ("stand firm",)
    assert found["no_reply"][0] == pytest.approx(melee.duel(STIMMER.replace(WS=4), STIMMER).no_reply)
    file = inventing.save(best, tmp_path / "firm.py")
    assert "# Only the charger's dice change." in file.read_text(encoding="utf-8")
    saved = runpy.run_path(file)["rule"]
    assert figures(melee.duel(STIMMER, GANGER, saved)) == figures(melee.duel(STIMMER, GANGER, best))
    assert melee.card(saved).steps == melee.card(best).steps and melee.card(saved).traits == melee.card(best).traits


def test_the_command_lists_the_rules_and_saves_the_best(tmp_path):
    (tmp_path / "quick.toml").write_text('dominoes = "none"', encoding="utf-8")
    given = ["--data", write_roster(tmp_path / "fighters.csv", [STIMMER]), "--thresholds", tmp_path / "quick.toml"]
    result = cli("invent", *given, "--pin", "last blow", "--finalists", 1, "--save", tmp_path / "best.py")
    assert result.stdout.startswith("1. ") and "Nobody has playtested" in result.stdout
    assert "last blow" in runpy.run_path(tmp_path / "best.py")["rule"].name
    assert "no folder" in cli("invent", "--save", tmp_path / "nowhere" / "best.py").stderr


def test_every_shipped_ingredient_is_saved_with_the_same_odds(tmp_path):
    fighters = reference("necromunda")["Ref Zealot"], reference("necromunda")["Ref Duellist"]
    for number, name in enumerate(inventing.ingredients()["ingredient"]):
        rules = recipes("necromunda", [name], pin=[name])[-1].rules
        saved = runpy.run_path(inventing.save(rules, tmp_path / f"rule{number}.py"))["rule"]
        assert figures(melee.duel(*fighters, saved)) == figures(melee.duel(*fighters, rules))


def test_a_file_that_was_saved_earlier_still_opens():
    """Two dice at a time are the batches of a fighter with 2 Attacks."""
    saved, plain = (
        runpy.run_path(ROOT / "tests" / "released" / "invented_rule.py")["rule"],
        melee.ruleset("batches", first_batch="plain"),
    )
    assert figures(melee.duel(HEADSMAN, HEADSMAN, saved)) == pytest.approx(
        figures(melee.duel(HEADSMAN, HEADSMAN, plain))
    )
    assert "2 at a time" in str(melee.card(saved))


def test_saving_never_overwrites_an_edited_file(tmp_path):
    rules, file = recipes("necromunda", ["brace"])[-1].rules, tmp_path / "mine.py"
    inventing.save(rules, file)
    inventing.save(rules, file)
    file.write_text("# edited", encoding="utf-8")
    with pytest.raises(melee.MeleeError, match="there already"):
        inventing.save(rules, file)
    assert file.read_text(encoding="utf-8") == "# edited"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: melee.invent("space-hulk"), "melee.search"),
        (lambda: melee.invent(pin=["last blo"]), '"last blow"'),
        (lambda: melee.invent(pin=["brace", "free parry"]), "both replace"),
        (lambda: melee.invent(pin={"batch_dice": 99}), "batch_dice"),
        (lambda: melee.invent(pin={"charge_bonus": 5}), "0, 1, 2"),
        (lambda: melee.invent(add=[extra_help]), "plain function"),
        (lambda: melee.invent(add=inventing.ingredient("chraged")(stand_firm.function)), '"charged"'),
        (lambda: melee.invent(finalists=0), "finalists"),
        (lambda: inventing.ingredient("charged")(extra_help), "docstring"),
        (lambda: inventing.source("batches"), "not as melee.invent made it"),
    ],
)
def test_a_slip_is_refused(call, message):
    with pytest.raises(melee.MeleeError, match=message):
        call()


def test_each_other_roster_gives_the_scorecard_of_those_fighters():
    names = ["Van Saar Juve", "Van Saar Ganger", "Van Saar Stimmer", "Headsman"]
    roster = [each.replace(name=name) for each, name in zip(FEW, names, strict=True)]
    table = inventing.robustness("batches", roster=roster, thresholds=QUICK, others={"mine": FEW[1:]})
    measures = list(read_thresholds(QUICK))
    assert list(table["kind"]) == ["house", "resampled", "reference", "own"] and table["roster"][0] == "Van Saar"
    for place, fighters in {0: roster[:3], 2: reference("necromunda"), 3: FEW[1:]}.items():
        card = melee.scorecard(roster=fighters, rulesets="batches", thresholds=QUICK).iloc[0]
        assert table.loc[place, measures].to_dict() == pytest.approx(card[measures].to_dict(), nan_ok=True)
        assert table["passes"][place] == card[GUIDELINES].dropna().all()


def test_a_resample_counts_a_fighter_as_often_as_it_is_drawn():
    thresholds = read_thresholds(QUICK | {"odds_shift": 1})
    parts = invent._Parts(Scorer(Roster(FEW))["batches"], thresholds)
    twice = Scorer(Roster([*FEW, STIMMER.replace(name="Twin")]))["batches"]
    assert parts.figures([0, 1, 2, 3, 2]) == pytest.approx({name: twice[name] for name in thresholds})


def test_the_share_of_resamples_that_pass():
    """Of two specialists drawn from two, both are the Stimmer one time in four. Only then is no reply over 80%."""
    only = dict.fromkeys(read_thresholds(), "none") | {"no_reply": 0.8}
    table = inventing.robustness("necromunda-2023", roster=FEW, thresholds=only).set_index("kind")
    assert math.isclose(table["passes"]["resampled"], 3 / 4, abs_tol=0.1)
