"""The public rule language: copied and derived rulesets, states, resources, secret choices and games of one's own."""

import ast
import importlib
import pickle
import random
import warnings
from fractions import Fraction

import pytest
from games.necromunda_rig import about, blade, dummy, fight, fighter
from support import ROOT, cli, figures, reference

import melee
from melee import steps
from melee.engine import limits
from melee.games import mechwarrior, necromunda, necromunda_2026
from melee.model import registry
from melee.steps import ATTACKER, DEFENDER, SIDES

RULE_FILES = [*ROOT.glob("melee/games/*/rulesets/[!_]*.py"), *ROOT.glob("examples/**/*.py")]


def same(one, other):
    return figures(one) == pytest.approx(figures(other), abs=1e-12)


@pytest.mark.parametrize("path", RULE_FILES, ids=lambda path: path.stem)
def test_rulesets_and_examples_use_only_public_names(path):
    tree, modules = ast.parse(path.read_text(encoding="utf-8")), {}
    games = {f"melee.games.{name.replace('-', '_')}" for name in registry.shipped_games()}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            assert not any(each.name.startswith("melee.") for each in node.names)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("melee"):
            for each in node.names:
                if f"{node.module}.{each.name}" in {"melee.steps", *games}:
                    modules[each.asname or each.name] = importlib.import_module(f"{node.module}.{each.name}")
                else:
                    assert node.module in {"melee.steps", *games}
                    assert each.name in importlib.import_module(node.module).__all__
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            assert node.attr == "_replace" or not node.attr.startswith("_")
            if isinstance(node.value, ast.Name) and node.value.id in modules:
                assert node.attr in modules[node.value.id].__all__


def test_the_reference_names_every_word():
    pages = "".join(
        (ROOT / "docs" / f"{name}.md").read_text("utf-8") for name in ("rule-language", "own-games", "house-rules")
    )
    assert [name for name in steps.__all__ if f"`{name}" not in pages and f"steps.{name}" not in pages] == []


def test_a_copy_of_each_shipped_file_is_a_house_rule_with_its_odds(folder):
    for name, rules in registry.shipped().items():
        assert cli("copy", name, f"my-{name}").exit_code == 0
        *_, a, b = reference(rules.game.name).values()
        assert same(melee.duel(a, b, f"my-{name}", 2), melee.duel(a, b, name, 2)), name
        assert melee.ruleset(f"my-{name}").colour != rules.colour
        assert melee.ruleset(f"my-{name}").title != rules.title
    assert "already" in cli("copy", "batches", "my-batches").stderr


def test_a_copy_is_swept_in_as_few_passes_as_the_shipped_rule(folder, monkeypatch):
    from melee.ask import fights

    cli("copy", "batches", "mine")
    solved, solve, stimmer = [], fights.run_solver, reference("necromunda")["Ref Stimmer"]
    monkeypatch.setattr(
        fights, "run_solver", lambda rules, *more, **named: solved.append(rules.name) or solve(rules, *more, **named)
    )
    table = melee.sweep(stimmer, stimmer, ["batches", "mine"], vary={"both.A": [1, 2], "attacker.WS": range(2, 7)})
    checks = 2 + len(stimmer.names)  # the corner, and the fight with and without each trait
    assert solved.count("mine") <= solved.count("batches") + checks < 10
    assert list(table["edge"][:10]) == pytest.approx(list(table["edge"][10:]), abs=1e-12)


@pytest.mark.parametrize(
    "test", [lambda ws: ws in {3}, lambda ws: {3: True}.get(ws), lambda ws: isinstance(ws, int) and ws == 3]
)
def test_a_sweep_is_right_however_a_rule_looks_at_a_stat(test):
    def swallowing(ws):
        try:
            return bool(test(ws))
        except BaseException:
            return False

    for asks in (test, swallowing):
        steps.house_rule("mine")(
            lambda bout, asks=asks: steps.land_hits(bout, ATTACKER, 1 if asks(bout[ATTACKER].WS) else 0)
        )
        table = melee.sweep(fighter(), fighter(), "mine", vary={"attacker.WS": [2, 3, 4]})
        assert list(table["edge"] > 0) == [False, True, False]


# Changing one thing


def test_batches_with_initiative_order():
    """One die each at Toughness 1: a hit is 4+, and five in six put a fighter down."""
    steps.derive("batches", "mine", order=necromunda.by_initiative)
    slow, quick = fighter(T=1, I=5), fighter(T=1, I=2)
    odds = fight(slow, quick, "mine")
    assert (odds.defender_wins, odds.attacker_wins, odds.no_reply) == (about(5 / 12), about(7 / 12 * 5 / 12), 0)
    assert same(fight(quick, slow, "mine"), fight(quick, slow, "batches"))
    assert melee.ruleset("mine").new_steps == (*melee.ruleset("batches").new_steps, "its own order")


def test_showdown_with_parry_reworked():
    steps.derive("showdown", "mine", skills={"parry": lambda own, situation: own.replace(save=4)})
    odds = fight(fighter(A=2), fighter(blade("Parry")), "mine")
    assert same(odds, fight(fighter(A=2), fighter(blade(), save=4), "showdown"))
    assert odds.not_modelled == ()


def test_a_built_in_trait_can_be_replaced_or_switched_off():
    steps.derive("batches", "mine", traits={"Rending": lambda blow, situation: blow.replace(AP=-2), "Shock": None})
    target = fighter(save=3)
    assert same(
        fight(fighter(blade("Rending, Shock")), target, "mine"), fight(fighter(blade(AP=-2)), target, "batches")
    )


def test_the_wound_table_and_the_injury_dice_can_be_replaced():
    need = {"roll": 2}
    steps.derive("necromunda-2023", "mine", wound_table=lambda S, T: need["roll"], injury_dice=["none", "out"])
    assert fight(fighter(), dummy(), "mine").attacker_wins == about(1 / 2 * 5 / 6 * 1 / 2)
    need["roll"] = 7
    assert fight(fighter(), dummy(), "mine").attacker_wins == 0


def test_the_critical_number_can_be_replaced():
    """A blade hits on 4+. A critical wounds by itself, and a normal hit at Toughness 10 on a 6."""
    steps.derive("showdown", "mine", critical_on=5)
    assert fight(fighter(blade()), dummy(T=10), "mine", play="strike").defender_hurt == about(2 / 6 + 1 / 6 * 1 / 6)


def test_marksman_is_modelled_or_listed():
    shot, target = fighter(blade("Sidearm"), skills="Marksman"), dummy(T=10)
    off, on = (fight(shot, target, "showdown", marksman=each, play="strike") for each in (False, True))
    assert (off.defender_hurt, off.not_modelled) == (about(1 / 6 + 2 / 36), ("Marksman",))
    assert (on.defender_hurt, on.not_modelled) == (about(2 / 6 + 1 / 36), ())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ordre": None}, 'Did you mean "order"'),
        ({"first_batch": "plain"}, "For an option"),
        ({"skills": {"Rending": lambda blow, situation: blow}}, "give it in traits="),
        ({"wound_table": lambda S, T: S > T}, "Return the roll needed"),
        ({"wound_table": 4}, "is a function"),
        ({"traits": {"Parrry": None}}, 'Did you mean "Parry"'),
        ({"injury_dice": ["dead"]}, "a word for each face"),
        ({"order": lambda bout: "attacker"}, "Return bout.active"),
    ],
)
def test_a_faulty_change_is_refused(changes, message):
    with pytest.raises(melee.MeleeError, match=message):
        fight(fighter(), fighter(), steps.derive("batches", "mine", **changes))


def test_an_experiment_stays_out_of_the_default_comparison():
    steps.derive("batches", "hidden", compared=False)
    steps.derive("batches", "shown")
    assert list(melee.compare(fighter(), fighter())["ruleset"])[-2:] == ["kill-team-port", "shown"]
    assert len(melee.compare(fighter(), fighter(), "hidden")) == 1


def test_a_ruleset_pickles():
    steps.derive("batches", "mine")
    for rules in (melee.ruleset("showdown", blocks="unspent"), melee.ruleset("mine", charge_bonus=2)):
        assert pickle.loads(pickle.dumps(rules)) == rules


# The other games


def test_a_space_hulk_weapon_with_a_special_rule_and_another_price_for_the_ladder():
    roster = melee.load_fighters("space-hulk")
    steps.trait("Overcharge", game="space-hulk")(
        lambda weapon, at: weapon.replace(bonus_xt=weapon.bonus_xt + 1) if at.charging else weapon
    )
    one = next(each for each in roster.values() if [weapon.count for weapon in each.weapons] == [1])
    odds = melee.duel(one.replace(traits="Overcharge"), one, "space-hulk-xt")
    assert (odds.attacker_wins, odds.not_modelled) == (about(21 / 36), ())  # a D6 + 1 beats a D6
    claws = next(each for each in roster.values() if each.style == "ferocious" and each.weapons).replace(
        dice=1, rank=2, bonus_xt=6, count=2
    )
    steps.derive("space-hulk-xt", "dear", ladder_price=3)
    assert [str(claws.explain(name).dice) for name in ("space-hulk-xt", "dear")] == ["4d6", "3d6"]


def test_space_hulk_says_what_a_ruleset_leaves_out_and_what_the_ladder_forces():
    roster = melee.load_fighters("space-hulk")
    sword = next(each for each in roster.values() if each.traits == ("Parry",))
    assert [melee.duel(sword, sword, f"space-hulk-{name}").not_modelled for name in ("xt", "3e")] == [("Parry",), ()]
    claws = next(each for each in roster.values() if "Rending claws" in str(each))
    assert "forces" in melee.sweep(claws, claws, "space-hulk-xt", vary={"attacker.rank": range(5)}).attrs["caveats"][0]


def test_a_new_manoeuvre_and_a_retuned_one():
    """With skill 0, 2d10 reaches 12 in 45 rolls of 100, 10 in 64, 8 in 79 and 14 in 28. A bare blow always hurts."""
    civilian = reference("mechwarrior")["Ref Civilian"]
    wall = civilian.replace(armour=12, cover=100)
    safer = mechwarrior.TACTICS["all-out"].manoeuvre.replace(enemy_tn=-2)
    tactics = {
        "all-out": mechwarrior.Tactic("All-out", safer),
        "lunge": mechwarrior.Tactic("Lunge", mechwarrior.Manoeuvre("Lunge", own_tn=2)),
    }
    steps.derive("mechwarrior-optional", "mine", **mechwarrior.with_tactics(tactics))

    def hurt(name, **tactics):
        return melee.duel(
            wall, civilian, melee.ruleset(name, fumbles=False, armoured_melee=False, **tactics)
        ).defender_hurt

    assert hurt("mine", attacker_tactic="lunge") == about(0.28)
    assert [hurt(name, defender_tactic="all-out") for name in ("mechwarrior-optional", "mine")] == [
        about(0.79),
        about(0.64),
    ]


def test_rules_for_the_2026_edition():
    plain = next(iter(reference("necromunda-2026").values())).replace(
        WS=4, S=3, T=3, W=5, A=2, save=6, weapons="", skills=""
    )
    per_die = Fraction(1, 2) * Fraction(1, 2) * Fraction(5, 6)

    @steps.house_rule("full-reply", game="necromunda-2026")
    def full_reply(bout):
        first, second = (necromunda_2026.attack(bout, side, [bout[side].A]) for side in (bout.active, bout.passive))
        return steps.in_order(first, steps.if_standing(bout.passive, second))

    steps.derive("necromunda-2026", "two-back", reply_dice=lambda bout: 2)
    for name, dice in (("necromunda-2026", 1), ("full-reply", 2), ("two-back", 2)):
        assert melee.duel(plain, plain, name).attacker_hurt == about(1 - (1 - per_die) ** dice)


@pytest.mark.parametrize("game", registry.shipped_games())
def test_every_game_takes_a_skill_damage_and_a_hurt_start(game):
    a, b = list(reference(game).values())[-2:]
    steps.skill("Flair", game=game)(lambda own, situation: own.replace(WS=b.stat("WS")))
    flair = melee.duel(a.replace(skills=[*a.skills, "Flair"]), b)
    assert same(flair, melee.duel(a.replace(WS=b.stat("WS")), b))
    assert "Flair" not in flair.not_modelled
    rule = steps.house_rule("mine", game=game)(lambda bout: steps.damage(bout, DEFENDER, 1))
    assert melee.duel(a, b, rule).defender_hurt == 1
    for name, values in registry.game(game).standing(b).items():
        hurt = b.starting_with(**{name: values[1]})
        nothing = steps.house_rule("nothing", game=game)(lambda bout: steps.in_order())
        odds = melee.duel(a, hurt, nothing)
        assert (getattr(next(iter(odds.ends))[1], name), odds.defender_hurt) == (values[1], 0)
        with pytest.raises(melee.MeleeError, match=f"starting with {name}"):
            melee.duel(a, b.starting_with(**{name: 99}))


def test_a_hurt_start_is_a_weaker_fighter():
    assert same(
        fight(fighter(A=3), fighter(W=3).starting_with(wounds=1), "batches", 3),
        fight(fighter(A=3), fighter(W=1), "batches", 3),
    )


# States, resources, numbers and secrets, in a game of one's own


@pytest.fixture
def duellist(back_end):
    @steps.game("toy")
    class Fighter:
        W: int = steps.health(1, 50)

    return Fighter(name="Toy", W=3)


def solve(duellist, rule, exchanges=1, **declared):
    """The exact odds, once a simulation has agreed with them."""
    rules = steps.house_rule("toy", game="toy", **declared)(rule)
    exact, rolled = (
        melee.duel(duellist, duellist, rules, exchanges),
        melee.simulate(duellist, duellist, rules, exchanges, 150),
    )
    assert figures(rolled) == pytest.approx(figures(exact), abs=0.17)
    return exact


def maybe(p, step):
    return steps.chance("Coin", {True: p, False: 1 - p}).then(lambda yes: step if yes else None)


def test_the_exchanges_number(duellist):
    def rule(bout):
        return (
            maybe(0.5, steps.damage(bout, DEFENDER, 3))
            if bout.number in (2, 5)
            else steps.damage(bout, ATTACKER, bout.number // 7)
        )

    assert [solve(duellist, rule, length).attacker_wins for length in (1, 4, 5)] == [0, about(0.5), about(0.75)]
    assert solve(duellist, rule, "finish").expected_exchanges == about(0.5 * 2 + 0.25 * 5 + 0.25 * 9)


def test_a_state_lasts_and_is_not_a_hurt(duellist):
    def rule(bout):
        stun = maybe(0.25, steps.become(DEFENDER, stunned=True))
        return steps.look(DEFENDER).then(lambda now: steps.damage(bout, DEFENDER, now.W) if now.stunned else stun)

    first, second = (solve(duellist, rule, length, states={"stunned": False}) for length in (1, 2))
    assert (first.defender_hurt, second.attacker_wins) == (0, about(0.25))
    assert "standing, 3 W left, stunned" in list(first.end_conditions["defender"])
    with pytest.raises(melee.MeleeError, match=r'states=\{"stunned": False\}'):
        solve(duellist, lambda bout: steps.become(DEFENDER, stunned=True))


def test_a_resource_is_once_an_exchange(duellist):
    def rule(bout):
        blow = maybe(
            0.5,
            steps.spend(DEFENDER, "parry").then(lambda parried: None if parried else steps.damage(bout, DEFENDER, 1)),
        )
        return steps.in_order(blow, blow)

    assert [solve(duellist, rule, length).defender_hurt for length in (1, 2)] == [about(1 / 4), about(1 - (3 / 4) ** 2)]


def test_a_secret_choice_is_played_by_its_best_mix(duellist):
    """A high blow fells 3 times in 5 and a low one 1 in 5, unless guarded. Go high 1 time in 4, for 3/20."""

    def rule(bout):
        def blow(picks):
            return (
                None
                if picks[0] == picks[1]
                else maybe({"high": 0.6, "low": 0.2}[picks[0]], steps.damage(bout, DEFENDER, 3))
            )

        return steps.secret_choice(["high", "low"], ["high", "low"]).then(blow)

    odds = solve(duellist, rule)
    assert (odds.attacker_wins, odds.no_reply, odds.effort.decisions) == (about(3 / 20), 0, about(2))
    assert melee.duel(duellist, duellist, melee.ruleset("toy", defender_play="strike")).attacker_wins == about(
        3 / 4 * 0.2
    )


def test_strike_or_block_in_a_game_of_ones_own(duellist):
    """With one critical each, the attacker strikes first and fells; with none it is felled by any success."""

    def rule(bout):
        rolls = [steps.successes("To hit", 1, 4, critical=4) for _ in SIDES]
        return steps.strike_or_block(bout.active, rolls, lambda side, critical: steps.damage(bout, side.other, 3))

    odds = solve(duellist, rule)
    assert (odds.attacker_wins, odds.defender_wins, odds.no_reply) == (about(1 / 2), about(1 / 4), about(1 / 2))


def test_a_reply_with_no_turn_marked_is_refused(duellist):
    with pytest.raises(melee.MeleeError, match=r"steps\.acts"):
        solve(duellist, lambda bout: steps.in_order(*(maybe(0.5, steps.damage(bout, side, 3)) for side in SIDES)))


@pytest.mark.parametrize(
    ("roll", "value", "chance"),
    [
        (steps.highest("Roll", 2, 20), 20, 39 / 400),
        (steps.highest("Roll", 3, keep=2), 12, 16 / 216),
        (steps.successes("Roll", 2, 8, sides=10), 2, 9 / 100),
        (steps.successes("Roll", 2, 4, critical=6), (1, 1), 4 / 36),
        (steps.successes("Roll", 0, 4), 0, 1),
        (steps.passes("Roll", 15, 20), True, 6 / 20),
    ],
    ids=range(6),
)
def test_dice_of_any_size(duellist, roll, value, chance):
    odds = solve(duellist, lambda bout: roll.then(lambda found: steps.damage(bout, DEFENDER, int(found == value))))
    assert odds.defender_hurt == about(chance)


def test_an_own_games_file_is_checked_and_every_question_works(folder):
    (folder / "bad.csv").write_text("name,skill,W\nA,8+,2\nB,3+,many\n", encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=r'(?s)row 2 \(A\), skill: "8\+".*row 3 \(B\), W'):
        melee.load_fighters("stances", "bad.csv")
    for game in ("opposed-d20", "hit-pool", "highest-die", "stances"):
        a, b, *_ = melee.load_fighters(game).values()
        edge = melee.duel(a, b, game).edge
        assert (
            melee.compare(a, b)["edge"][0]
            == melee.sweep(
                a,
                b,
                vary={"defender.WS" if game == "stances" else "charge_bonus": [b.skill if game == "stances" else 0]},
            )["edge"][0]
            == pytest.approx(edge)
        )
        assert any(line.dice for line in melee.narrate(a, b, game, "finish").lines)
        assert cli("duel", a.name, b.name, "--game", game).exit_code == 0
    assert melee.scorecard("highest-die")["no_reply"][0] == 0


# Slips


def forgets_to_return(bout):
    def land(hits):
        steps.land(hits)

    return steps.roll(steps.pool(bout, ATTACKER)).then(land)


def strike(bout, side):
    return steps.attack(steps.pool(bout, side))


def drops_a_helpers_step(bout):
    strike(bout, ATTACKER)
    return strike(bout, DEFENDER)


def coin():
    return random.randint(0, 1)


def counts_in_a_variable(bout):
    hits = 0

    def count(face):
        nonlocal hits
        hits += 1

    return steps.total("Roll", 1).then(count)


def counts_in_a_list(bout):
    used = [False]
    return steps.total("Roll", 1).then(lambda face: used.__setitem__(0, True))


def builds_in_a_loop(bout):
    return steps.in_order(*[steps.total("Roll", 1).then(lambda face: strike(bout, side)) for side in SIDES])  # noqa: B023


def guesses(side):
    return steps.choose(side, high=None, low=None)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (counts_in_a_variable, 'uses "hits", which changes'),
        (counts_in_a_list, 'uses "used", which changes'),
        (builds_in_a_loop, 'uses "side", which changes'),
        (lambda bout: strike(bout, ATTACKER) if bout.charging else None, r"bout.charging\(side\)"),
        (lambda bout: steps.in_order(strike(bout, ATTACKER), lambda: None), "no lambda"),
        (lambda bout: steps.in_order([strike(bout, ATTACKER)]), "square brackets"),
        (lambda bout: steps.look(ATTACKER, "wounds"), "takes a function"),
        (lambda bout: bout[ATTACKER].stunned, "steps.look"),
        (lambda bout: steps.successes("Roll", 2, 7, critical=10), "Add sides="),
        (forgets_to_return, r"line \d+ of land \(steps.land\(hits\)\).*throws it away"),
        (drops_a_helpers_step, r"of drops_a_helpers_step .* builds a step and throws it away"),
        (lambda bout: strike(bout, ATTACKER) and strike(bout, DEFENDER), r"line \d+.*in_order"),
        (lambda bout: strike(bout, ATTACKER) if steps.dice("Roll-off", 1) == 6 else None, r"line \d+.*\.then"),
        (lambda bout: strike(bout, ATTACKER) if steps.chance("Coin", {1: 1}) else None, r"line \d+.*\.then"),
        (lambda bout: steps.damage(bout, DEFENDER, steps.total("Damage", 1)), r"using \.then"),
        (lambda bout: strike(bout, SIDES[coin()]), r"at line \d+ gives something else when it is asked the same"),
        (lambda bout: steps.together(guesses(ATTACKER), guesses(DEFENDER)), "secret_choice"),
        (lambda bout: (strike(bout, ATTACKER), strike(bout, DEFENDER)), r"at line \d+ gives several steps"),
        (
            lambda bout: steps.roll(steps.pool(bout, ATTACKER)).then(
                lambda hits: steps.land(hits.keep(hits.count / 2))
            ),
            "// 2",
        ),
        (lambda bout: strike(bout, ATTACKER).then(strike(bout, DEFENDER)), r"line \d+.*takes a function"),
    ],
)
def test_a_slip_is_an_error_with_its_line(rule, message):
    with pytest.raises(melee.MeleeError, match=message) as error:
        melee.duel(fighter(), fighter(), steps.house_rule("mine")(rule))
    assert len(str(error.value)) < 600


@pytest.mark.parametrize(
    ("given", "message"), [(forgets_to_return, "@steps.house_rule"), (["batches"], "melee.compare")]
)
def test_what_is_no_ruleset_is_named(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        melee.duel(fighter(), fighter(), given)


def test_a_cells_rule_outlasts_a_saved_file(folder):
    mine = steps.house_rule("doubles")(lambda bout: steps.in_order())
    with (folder / "house_rules.py").open("a", encoding="utf-8") as file:
        file.write("# saved again\n")
    with pytest.warns(UserWarning, match="The one here stays"):
        assert melee.ruleset("doubles") == mine
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert melee.duel(fighter(), fighter(), "doubles").defender_hurt == 0


def test_parries_are_once_an_exchange_in_a_house_rule():
    @steps.house_rule("six-lines")
    def batches(bout):
        def turn(side, mine, theirs, size):
            if not mine.size:
                return turn(side.other, theirs, mine, bout[side.other].A) if theirs.size else None
            dice, left = mine.split(size)
            return steps.attack(dice).before(
                steps.if_standing(side.other, turn(side.other, theirs, left, bout[side.other].A))
            )

        return turn(
            bout.active,
            steps.pool(bout, bout.active),
            steps.pool(bout, bout.passive),
            bout[bout.active].A + bout.charge,
        )

    roster = melee.load_fighters()
    assert melee.duel(roster["Goliath Stimmer"], roster["Escher Queen"], batches).edge == pytest.approx(0.484, abs=5e-4)


def test_a_parry_used_in_a_race_is_gone_after_it():
    """Two dice that hit on 4+, one after the other, against one parry. A hit wounds half the time."""

    def rule(bout):
        rolls = [steps.roll(steps.pool(bout, side, extra=-9 * side), len).then(steps.parry) for side in SIDES]
        return steps.in_order(steps.highest_first(*rolls), strike(bout, ATTACKER))

    unhurt = Fraction(1, 2) * Fraction(7, 8) + Fraction(1, 2) * Fraction(3, 4) ** 2
    assert fight(fighter(), fighter(blade("Parry"), W=5), steps.house_rule("mine")(rule)).defender_hurt == about(
        1 - unhurt
    )


def test_two_master_crafted_weapons_of_one_name_each_roll_only_their_own_die():
    knife = blade("Master-crafted")
    assert melee.duel(fighter(knife, knife), fighter(T=1)).attacker_wins == about(Fraction(355, 384))


def test_a_name_is_no_axis():
    with pytest.raises(melee.MeleeError, match="changes no odds"):
        melee.sweep(fighter(), fighter(), vary={"attacker.name": ["Escher Queen"]})


def test_a_state_with_no_limit_is_refused_until_it_is_given_one(monkeypatch):
    monkeypatch.setattr(limits, "CONDITIONS", 20)
    most = {"rage": 10**6}

    def angrier(now):
        return steps.become(DEFENDER, rage=min(now.rage + 1, most["rage"]))

    rule = steps.house_rule("mine", states={"rage": 0})(
        lambda bout: strike(bout, ATTACKER).before(steps.look(DEFENDER).then(angrier))
    )
    with pytest.raises(melee.MeleeError, match="give it a limit"):
        melee.duel(fighter(), dummy(T=1), rule, "finish")
    most["rage"] = 2
    assert melee.duel(fighter(), dummy(T=1), rule, "finish").attacker_wins > 0


def test_traits_that_a_house_rule_never_applies_are_reported():
    no_parry = steps.house_rule("mine")(lambda bout: steps.roll(steps.pool(bout, ATTACKER)).then(steps.land))
    assert fight(fighter(blade("Rending")), fighter(blade("Parry"), skills="Step Aside"), no_parry).not_modelled == (
        "Parry",
        "Step Aside",
    )
    plain = next(iter(reference("kill-team").values())).replace(traits="Lethal 5+, Brutal")
    own_dice = steps.house_rule("own-dice", game="kill-team")(
        lambda bout: steps.damage(bout, DEFENDER, 2 if "Brutal" in bout[ATTACKER].names else 1)
    )
    assert melee.duel(plain, plain, own_dice).not_modelled == ("Lethal 5+",)


def test_a_d10_game_with_armour_that_wears_down():
    @steps.game("plates", skill="need", skills=["Tough"])
    class Fighter:
        need: int = steps.roll_needed(sides=10)
        armour: int = steps.number(0, 5)
        W: int = steps.health(1, 5)

    @steps.ruleset("plates", game="plates", states={"plates": lambda each: each.armour})
    def exchange(bout):
        def land(now):
            return steps.become(DEFENDER, plates=now.plates - 1) if now.plates else steps.damage(bout, DEFENDER, 1)

        return steps.passes("Hit", bout[ATTACKER].need, 10).then(
            lambda hit: steps.look(DEFENDER).then(land) if hit else None
        )

    knight = Fighter(name="Knight", need=2, armour=1, W=1).replace(need="8+")
    assert [melee.duel(knight, knight, "plates", length).attacker_wins for length in (1, 2)] == [0, about(0.3**2)]
    assert list(registry.game("plates").skills)[:2] == [10, 9]
    steps.ruleset("misspelt", game="plates")(
        lambda bout: steps.damage(bout, DEFENDER, int("Tuogh" in bout[DEFENDER].skills))
    )
    with pytest.raises(melee.MeleeError, match='Did you mean "Tough"'):
        melee.duel(knight, knight, "misspelt")


@pytest.mark.parametrize(
    ("late", "built"), [(lambda n: n >= 4, 12), (lambda n: n not in (1, 2, 3), 20), (lambda n: 3 - n < 0, 200)]
)
def test_only_the_exchanges_that_a_rule_tells_apart_are_solved_apart(duellist, late, built):
    bouts = []
    rule = steps.ruleset("toy", game="toy")(
        lambda bout: bouts.append(bout) or steps.damage(bout, DEFENDER, int(late(bout.number)))
    )
    assert melee.duel(duellist, duellist, rule, "finish").expected_exchanges == about(6)
    assert len(set(map(id, bouts))) <= built
