"""What every ruleset promises, and that every game answers every question. Registering one enrols it.

A game that lacks a declaration refuses the question, and shows the line to add.
"""

import ast
import json
import re

import pandas as pd
import pytest
from support import FIELDS, ROOT, cli, reference

import melee
from melee import guidelines, prices, steps
from melee.model import registry
from melee.model.profiles import columns
from melee.publish import workspace
from melee.questions import Brawl, Charge, Duel, simulate, solve, swept, tell

every_ruleset = pytest.mark.parametrize("name", registry.shipped())


def pair(name):
    fighters = [each for each in reference(melee.ruleset(name).game.name).values() if each.weapons]
    return fighters[len(fighters) // 2], fighters[-1]


@every_ruleset
@pytest.mark.parametrize("exchanges", [1, "finish"])
def test_rolled_dice_agree_with_the_exact_odds(name, exchanges):
    trials = 1_500
    exact = melee.duel(*pair(name), name, exchanges)
    rolled = melee.simulate(*pair(name), name, exchanges, trials=trials, seed=1)
    assert sum(getattr(exact, field) for field in FIELDS[:4]) == pytest.approx(1, abs=1e-9)
    for field in set(FIELDS) - {"edge"}:
        p = getattr(exact, field)
        assert getattr(rolled, field) == pytest.approx(p, abs=5 * (p * (1 - p) / trials) ** 0.5 + 1e-3), field
    assert rolled.effort == pytest.approx(exact.effort, rel=0.12, abs=0.05)
    low, high = rolled.intervals["edge"]
    assert low <= rolled.edge <= high < low + 0.11


@every_ruleset
def test_a_seed_tells_the_same_fight_with_its_dice(name):
    story = melee.narrate(*pair(name), name, seed=7)
    assert repr(story) == repr(melee.narrate(*pair(name), name, seed=7))
    assert any(line.dice for line in story.lines)
    assert len({melee.narrate(*pair(name), name, seed=seed).lines for seed in range(5)}) > 1


@every_ruleset
def test_a_sweep_of_attacks_skill_and_bonus_equals_lone_duels(name):
    attacker, defender = pair(name)
    vary = {"attacker.A": [1, 2, 3], "defender.A": [1, 2], "both.WS": melee.ruleset(name).game.skills[1:3]}
    for cell in melee.sweep(attacker, defender, name, 1, vary | {"charge_bonus": [0, 2]}).to_dict("records"):
        a, b = (
            each.replace(A=cell[f"{side}.A"], WS=cell["both.WS"])
            for side, each in (("attacker", attacker), ("defender", defender))
        )
        lone = melee.duel(a, b, melee.ruleset(name, charge_bonus=cell["charge_bonus"]))
        assert [cell[field] for field in FIELDS] == pytest.approx([getattr(lone, field) for field in FIELDS], abs=1e-9)


@every_ruleset
def test_it_credits_its_author_and_says_what_it_rests_on(name):
    rules = melee.ruleset(name)
    assert all([rules.author, rules.source, rules.evidence, rules.summary, rules.rulings or rules.game.rulings])
    assert [each.colour for each in registry.rulesets_of(rules.game.name)].count(rules.colour) == 1


# Every question, for every game.

EXAMPLES = [path.stem.replace("_", "-") for path in sorted(ROOT.glob("examples/games/*.py"))]
GAMES = [*registry.shipped_games(), *EXAMPLES]
TRIALS = 300
SMALL = {"W": 2, "Health": 2, "models": 2, "B": 1, "WIL": 2}
"""The most that a fighter has of these here, to keep the fights small."""
OTHER_WEAPON = {"kill-team": {"normal": 0}, "space-hulk": {"dice": 2}, "mechwarrior": {"dice": 4}}
"""What a house trait changes, where weapons have no Strength."""


@pytest.fixture(scope="module")
def designers_folder(tmp_path_factory):
    workspace.init(made := tmp_path_factory.mktemp("designer"))
    return made


@pytest.fixture(params=GAMES)
def game(request, designers_folder, monkeypatch):
    if request.param in EXAMPLES:
        monkeypatch.chdir(designers_folder)
    return registry.game(request.param)


@pytest.fixture
def rules(game):
    return registry.rulesets_of(game.name)[0]


@pytest.fixture
def two(game):
    """A regular and a novice of the game's own roster, armed if any is."""
    roster, found = melee.load_fighters(game.name), []
    for role in ("regular", "novice"):
        fighter = max(roster.with_role(role), key=lambda each: bool(each.weapons))
        less = {stat: min(fighter.stat(stat), most) for stat, most in SMALL.items() if stat in columns(game.fighter)}
        found.append(fighter.replace(name=role, **less))
    return found


@pytest.fixture
def command(rules, two, tmp_path):
    """Gives the words of a command that knows those two, as "regular" and "novice"."""
    pd.DataFrame([each.as_row() for each in two]).to_csv(tmp_path / "two.csv", index=False)
    return lambda *words: [*words, "--rules", rules.name, "--data", tmp_path / "two.csv"]


def rows(*words):
    """What a command answers."""
    result = cli(*words, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refused(line, ask, words=()):
    with pytest.raises(melee.MeleeError, match=f"add {re.escape(line)}.* to its @steps") as refusal:
        ask()
    if words:
        result = cli(*words)
        assert result.exit_code == 1 and str(refusal.value) in result.stderr


def agrees_with_dice(question):
    exact, rolled = solve(question, estimate=False), simulate(question, TRIALS, seed=1)
    assert sum(getattr(exact, field) for field in FIELDS[:4]) == pytest.approx(1, abs=1e-9)
    for field in exact.intervals.keys() - {"edge"}:
        p = getattr(exact, field)
        assert getattr(rolled, field) == pytest.approx(p, abs=4.5 * abs(p * (1 - p) / TRIALS) ** 0.5 + 5e-3), field
    return exact, rolled


@registry.one_question()
def answered_every_way(question, words):
    """Exactly, with dice, in a sweep and as a story; in Python and at the command line."""
    exact, _ = agrees_with_dice(question)
    assert rows(*words)[0]["edge"] == pytest.approx(exact.edge)
    assert rows(*words, "--trials", 3)[0]["estimate"].startswith("An estimate from 3 fights")

    rules = question.ruleset
    edges = [solve(question.replace(ruleset=rules.replace(charge_bonus=bonus))).edge for bonus in (0, 1)]
    assert list(swept(question, rules, {"charge_bonus": [0, 1]})["edge"]) == pytest.approx(edges)
    assert [row["edge"] for row in rows(*words, "--vary", "charge_bonus=0,1")] == pytest.approx(edges)

    story = tell(question, seed=3)
    assert any(line.dice for line in story.lines)
    assert cli(*words, "--tell", "--seed", 3).stdout.strip() == repr(story)


def test_a_duel(rules, two, command):
    answered_every_way(Duel(*two, rules, 2), command("duel", "regular", "novice", "--exchanges", 2))


@pytest.mark.parametrize(("how", "flag"), [({"rounds": 2}, "--rounds=2"), ({"queue": True}, "--queue")], ids=str)
def test_a_brawl(rules, two, command, how, flag):
    lone, one = two
    answered_every_way(Brawl([one] * 2, [lone], rules, **how), command("brawl", "novice, novice", "regular", flag))
    if not rules.house:  # the order of play is the same for every game, and a designer's code is slower
        agrees_with_dice(Brawl([lone], [one] * 2, rules, **how))


def test_a_brawl_of_one_against_one_is_a_duel(rules, two):
    duel = melee.duel(*two, rules, "finish")
    assert melee.brawl(*two, rules, queue=True).edge == pytest.approx(duel.edge)
    in_rounds = melee.brawl(*two, rules, "finish")
    assert in_rounds.edge == pytest.approx(duel.edge) or "best for the exchange in hand" in in_rounds.caveat
    assert duel.decisions or in_rounds.edge == pytest.approx(duel.edge)


def test_a_charge(game, rules, two, command):
    words = command("charge", "regular", "novice", "--distance", 9)
    if not game.approach:
        refused("approach=", lambda: melee.charge(*two, rules, 9), words)
        return
    answered_every_way(Charge(*two, rules, 9), words)
    assert melee.charge(*two, rules, 1).edge == pytest.approx(melee.duel(*two, rules, "finish").edge)


def test_loadouts_and_prices(game, rules, two, command):
    buyer, enemy = two
    words = command("loadouts", "regular", "--against", "novice", "--budget", 100)
    if not game.kit:
        refused("cost: int = ", lambda: melee.loadouts(buyer, 100, enemy), words)
        refused("cost: int = ", lambda: prices.by_item(buyer, enemy))
        return
    allowed = [each.name for each in prices.allowed_items(buyer)[:3]]
    best = melee.loadouts(buyer, 100, enemy, rules, allowed)
    assert [row["edge"] for row in rows(*words, "--allow", ", ".join(allowed))] == pytest.approx(list(best["edge"]))
    assert best["cost"].is_monotonic_increasing and best["edge"].is_monotonic_increasing
    exact, _ = agrees_with_dice(Duel(best["fighter"].iloc[-1], enemy, rules, "finish"))
    assert best["edge_charging"].iloc[-1] == pytest.approx(exact.edge)
    priced = prices.by_item(buyer, enemy, rules, allowed)
    assert sorted(priced["item"]) == sorted(allowed) and priced["worth"].notna().all()


def test_damage_taken(rules, two, command):
    exact, rolled = agrees_with_dice(Duel(*two, rules, 2))
    (row,) = rows(*command("duel", "regular", "novice", "--exchanges", 2))
    assert exact.defender_damage_taken > 0
    for side in ("attacker", "defender"):
        chances, mean = exact.damage_taken(side), getattr(exact, f"{side}_damage_taken")
        assert (chances.sum(), chances @ chances.index, row[f"{side}_damage_taken"]) == pytest.approx((1, mean, mean))
        spread = (chances @ (chances.index - mean) ** 2 / TRIALS) ** 0.5
        assert getattr(rolled, f"{side}_damage_taken") == pytest.approx(mean, abs=4.5 * spread + 1e-9)


def fights_like(having, same, lacking, enemy, rules):
    """One that has a house rule has the odds of one with the stats that it gives, in a duel and in a brawl."""
    exact, _ = agrees_with_dice(Duel(having, enemy, rules, 2))
    assert exact.edge == pytest.approx(melee.duel(same, enemy, rules, 2).edge)
    assert exact.edge != pytest.approx(melee.duel(lacking, enemy, rules, 2).edge)
    assert "Odd" not in exact.not_modelled
    assert melee.brawl(having, [enemy] * 2, rules).edge == pytest.approx(melee.brawl(same, [enemy] * 2, rules).edge)


def test_a_house_skill(game, rules, two):
    (one, enemy), (stat, values) = two, ("A", game.attacks) if game.attacks else ("WS", game.skills)
    changed = {stat: next(value for value in values if value not in (0, one.stat(stat)))}
    steps.skill("Odd", game=game.name)(lambda fighter, situation: fighter.replace(**changed))
    fights_like(one.replace(skills=[*one.skills, "Odd"]), one.replace(**changed), one, enemy, rules)


def test_a_house_trait(game, rules, two):
    (one, enemy), changed = two, OTHER_WEAPON.get(game.name, {"S": 6})
    if not one.weapons:
        with pytest.raises(melee.MeleeError, match=r"Write it as @steps\.skill"):
            steps.trait("Odd", game=game.name)
        return
    steps.trait("Odd", game=game.name)(lambda weapon, situation: weapon.replace(**changed))
    first = one.weapons[0]
    weapons = first.replace(traits=[*first.traits, "Odd"]), first.replace(**changed), first
    fights_like(*(one.replace(weapons=[each]) for each in weapons), enemy, rules)


def test_a_card_with_a_worked_example(rules, two):
    made = melee.card(rules, *two)
    assert made.steps and any(line.dice for line in made.example.lines)
    assert cli("card", rules.name, "--seed", 2).stdout.strip() == str(melee.card(rules, seed=2))


def test_dominoes(game, rules):
    """A rule that takes away the meaning of a trait or skill has that for its one domino, if it had any worth."""
    if not (game.plain or game.trials):
        refused("plain=", lambda: guidelines.worths(game.name))
        return
    name = next(name for name in ("Parry", "Brutal", *game.built_in) if name in game.built_in)
    kind = "traits" if game.fighter.lists("traits", name) else "skills"
    after = guidelines.worths(game.name, steps.derive(rules, "without", **{kind: {name: None}}))
    had_worth = after[after["name"] == name]["baseline"].abs().max() > 1e-9
    fallen = {name: "Does nothing any more"} if had_worth else {}
    assert dict(after[after["counted"]][["name", "fate"]].to_numpy()) == fallen


def test_a_scorecard(game, rules, two):
    regular, novice = two
    specialist = regular.replace(name="specialist", role="specialist")
    (row,) = melee.scorecard(game.name, [*two, specialist], rules).to_dict("records")
    exact, _ = agrees_with_dice(Duel(novice, specialist, rules))
    assert row["chance_charging"] == pytest.approx(exact.defender_hurt) and row["exact"]


def test_the_lines_that_the_refusals_show_are_all_that_is_needed(folder):
    """A game with nothing declared is given each line in turn, just as it is shown."""
    path = folder / "games" / "highest_die.py"

    def give(ask, edit=lambda line: line):
        with pytest.raises(melee.MeleeError) as refusal:
            ask()
        line = edit(re.search(r"add (.*) to its @steps.game", str(refusal.value))[1])
        path.write_text(path.read_text().replace('.game("highest-die", ', f'.game("highest-die", {line}, '))

    def charge():
        guard = melee.load_fighters("highest-die")["Guard"]
        return melee.charge(guard, guard, distance=6)

    def dominoes():
        return guidelines.worths("highest-die", steps.derive("highest-die", "the same"))

    give(charge, lambda line: line.replace(".M", ".Fight"))
    give(dominoes, lambda line: line.replace("a name from its roster", "Guard"))
    give(dominoes)
    assert charge().attacker_charges == 1 and not dominoes()["domino"].any()
    assert charge().ruleset.name == "highest-die"  # and not the rule that was derived before the file was saved


QUESTIONS = sorted(path for folder in ("ask", "design", "loop", "cli") for path in ROOT.glob(f"melee/{folder}/*.py"))


def test_no_question_names_a_game():
    """In a string, a name or an import. A docstring may give an example."""
    a_game = re.compile("|".join(name.replace("-", ".?") for name in registry.shipped_games()), re.IGNORECASE)
    named = []
    for path in QUESTIONS:
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = ""
        named += [f"{path.name}: {line.strip()}" for line in ast.unparse(tree).splitlines() if a_game.search(line)]
    assert named == []
