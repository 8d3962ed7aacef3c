"""A designer's own rulesets, traits and skills."""

from itertools import product

import pytest
from games.necromunda_rig import about, blade, dummy, fight, fighter
from support import FIELDS, few, figures, reference

import melee
from melee import steps
from melee.steps import ATTACKER, DEFENDER

ROSTER = reference("necromunda")
STIMMER, CAPTAIN, MAIDEN = (ROSTER[f"Ref {name}"] for name in ("Stimmer", "Captain", "Maiden"))
CRAFTED = CAPTAIN.replace(traits="Master-crafted, Parry", I=3)


def whole(bout, side, score=None):
    return steps.roll(steps.pool(bout, side), score).then(steps.parry)


def as_2023(bout):
    first, second = (whole(bout, side).then(steps.land) for side in (bout.active, bout.passive))
    return steps.in_order(first, steps.if_standing(bout.passive, second))


def as_batches(bout):
    def turn(side, mine, theirs, size):
        if not mine.size:
            return turn(side.other, theirs, mine, bout[side.other].A) if theirs.size else None
        dice, left = mine.split(size)
        following = turn(side.other, theirs, left, bout[side.other].A)
        return steps.attack(dice).before(steps.if_standing(side.other, following))

    pools = (steps.pool(bout, side) for side in (bout.active, bout.passive))
    return turn(bout.active, *pools, bout[bout.active].A + bout.charge)


def as_a_tie_of_initiative(bout):
    return steps.highest_first(whole(bout, ATTACKER, sum), whole(bout, DEFENDER, sum))


@pytest.mark.parametrize("exchanges", [1, "finish"])
@pytest.mark.parametrize(
    ("rule", "shipped", "pair"),
    [
        (as_2023, "necromunda-2023", (CRAFTED, MAIDEN)),
        (lambda bout: steps.strike_and_react(bout, bout.active), "necromunda-2023", (STIMMER, ROSTER["Ref Duellist"])),
        (as_batches, "batches", (STIMMER, STIMMER)),
        (as_a_tie_of_initiative, melee.ruleset("initiative", charge_initiative=0), (CRAFTED, STIMMER)),
    ],
)
def test_a_shipped_rule_written_in_public_steps_has_its_odds(rule, shipped, pair, exchanges):
    mine = melee.duel(*pair, steps.house_rule("mine")(rule), exchanges)
    assert figures(mine) == pytest.approx(figures(melee.duel(*pair, shipped, exchanges)), abs=1e-9)


def test_the_example_doubles_rule_by_brute_force(folder):
    """Two dice against one. A hit is 4+, and at Toughness 1 five hits in six put a fighter down."""
    fells = [0, 5 / 6, 1 - (1 / 6) ** 2]
    both = no_reply = 0
    for a, b, c in product(range(1, 7), repeat=3):
        first, second = fells[(a >= 4) + (b >= 4)], fells[c >= 4]
        both += (a != b) * first * second / 216
        no_reply += (a == b) * first / 216
    odds = fight(fighter(A=2, T=1), fighter(T=1), "doubles")
    assert (odds.no_reply, odds.both_down) == (about(no_reply), about(both))


def test_a_choice_is_played_best_and_sweeps_simulates_and_is_scored():
    @steps.house_rule("aim", options={"bonus": [1, 2]})
    def aim(bout):
        side = bout.active
        careful = steps.pool(bout, side, extra=-1, to_hit=bout.options.bonus)
        return steps.choose(side, wild=steps.attack(steps.pool(bout, side)), careful=steps.attack(careful))

    clumsy = fighter(WS=6, A=2, T=1), dummy(T=1)  # any wound that gets through is the end: 5/6 a hit
    assert fight(*clumsy, "aim", bonus=2).attacker_wins == about(3 / 6 * 5 / 6)
    assert fight(*clumsy, "aim", bonus=2, play="strike").attacker_wins == about(1 - (1 - 5 / 36) ** 2)
    cell = melee.sweep(*clumsy, "aim", vary={"attacker.WS": [6, 2], "bonus": [2], "charge_bonus": [0]}).iloc[0]
    assert cell["attacker_wins"] == about(5 / 12)
    rolled = melee.simulate(*clumsy, melee.ruleset("aim", bonus=2, charge_bonus=0), trials=2000)
    assert rolled.attacker_wins == pytest.approx(5 / 12, abs=0.04)
    assert "careful" in repr(melee.narrate(*clumsy, melee.ruleset("aim", bonus=2)))
    assert melee.search(roster=few()[:3], rulesets="aim").attrs["searched"] == 8


def test_a_sweep_is_right_when_the_rule_compares_weapon_skills():
    @steps.house_rule("equals")
    def equals(bout):
        alike = bout[ATTACKER].WS == bout[DEFENDER].WS or bout[ATTACKER].WS in {2}
        return steps.attack(steps.pool(bout, ATTACKER)) if alike else steps.in_order()

    table = melee.sweep(fighter(), fighter(), "equals", vary={"attacker.WS": [2, 3], "defender.WS": [3, 4]})
    assert list(table["edge"] > 0) == [True, True, True, False]


def test_no_reply_counts_only_before_the_defenders_first_turn():
    @steps.house_rule("twice")
    def twice(bout):
        race = steps.highest_first(whole(bout, ATTACKER, len), whole(bout, DEFENDER, len))
        return steps.in_order(race, race)

    pair = fighter(A=2, T=1), fighter(T=1)
    assert fight(*pair, "twice").no_reply == about(1 - (1 - 5 / 12) ** 2)
    rolled = melee.simulate(*pair, melee.ruleset("twice", charge_bonus=0), trials=2000)
    assert rolled.no_reply == pytest.approx(1 - (7 / 12) ** 2, abs=0.04)


def test_rolling_together_is_a_turn_unless_being_down_stops_the_hits():
    def both(follow):
        rule = steps.house_rule("mine")(
            lambda bout: steps.together(whole(bout, ATTACKER), whole(bout, DEFENDER)).then(follow)
        )
        return fight(fighter(T=1), fighter(T=1), rule).no_reply

    assert both(lambda hits: steps.land(max(hits, key=lambda each: each.count))) == 0
    assert both(lambda hits: steps.in_order(steps.land(hits[0]), steps.land(hits[1]))) == 0
    assert both(
        lambda hits: steps.in_order(steps.land(hits[0]), steps.if_standing(DEFENDER, steps.land(hits[1])))
    ) == about(5 / 12)


def test_a_skill_in_a_file_acts_under_a_shipped_rule_and_follows_an_edit(folder):
    firm, text = fighter(skills="Stand Firm"), (folder / "house_rules.py").read_text(encoding="utf-8")
    for bonus in (1, 3):
        (folder / "house_rules.py").write_text(text.replace("A + 1", f"A + {bonus}"), encoding="utf-8")
        assert fight(dummy(), firm, "batches").edge == pytest.approx(
            fight(dummy(), fighter(A=1 + bonus), "batches").edge
        )


def test_a_faulty_trait_is_named():
    steps.trait("Keen")(lambda blow, situation: blow.replace(ap=3))
    with pytest.raises(melee.MeleeError, match=r"The trait Keen fails.*ap"):
        fight(fighter(blade("Keen")), fighter(), "batches")


def test_an_edit_is_watched():
    setting = {"dice": 1}

    def lucky(faces):
        return setting["dice"]

    def rule(bout):
        return steps.roll(steps.pool(bout, ATTACKER), lucky).then(lambda hits: steps.land(hits.keep(hits.score)))

    pair = fighter(T=1), dummy(T=1)
    steps.house_rule("mine")(rule)
    assert fight(*pair, "mine").attacker_wins == about(5 / 12)
    setting["dice"] = 0
    assert fight(*pair, "mine").attacker_wins == 0
    steps.house_rule("mine")(lambda bout: steps.attack(steps.pool(bout, ATTACKER, to_hit=2)))
    assert fight(*pair, "mine").attacker_wins == about(25 / 36)
    assert list(melee.rulesets("necromunda")["name"]).count("mine") == 1


def test_a_saved_file_takes_effect_at_once(folder):
    assert melee.ruleset("doubles").has("most")
    text = (folder / "house_rules.py").read_text(encoding="utf-8")
    (folder / "house_rules.py").write_text(text.replace('"doubles"', '"sets"'), encoding="utf-8")
    assert list(melee.rulesets("necromunda")["name"])[-2:] == ["kill-team-port", "sets"]
    (folder / "house_rules.py").write_text("from melee import steps\n\nsteps.hose_rule\n", encoding="utf-8")
    with pytest.raises(melee.MeleeError, match=r"house_rules.py:\n  line 3: AttributeError"):
        melee.rulesets()


@pytest.mark.parametrize("name", ["necromunda-2023", "batches", "opposed", "initiative", "showdown", "kill-team-port"])
def test_a_new_trait_and_skill_act_like_the_stats_that_they_change(name):
    keen, target = fighter(blade("Keen"), skills="Fury"), fighter(save=4)
    assert fight(keen, target, name).not_modelled == ("Fury", "Keen")
    steps.trait("Keen")(lambda blow, situation: blow.replace(AP=blow.AP - 2))
    steps.skill("Fury")(lambda own, situation: own.replace(A=own.A + 1))
    odds = fight(keen, target, name, 2)
    assert figures(odds) == pytest.approx(figures(fight(fighter(blade(AP=-2), A=2), target, name, 2)), abs=1e-12)
    assert odds.not_modelled == ()
    steps.trait("Keen")(lambda blow, situation: blow)
    assert fight(keen, target, name, 2).edge == pytest.approx(fight(fighter(A=2), target, name, 2).edge, abs=1e-12)


def test_what_needs_a_reaction_is_reported():
    odds = melee.duel(STIMMER, ROSTER["Ref Duellist"], steps.house_rule("mine")(as_2023))
    assert odds.not_modelled == ("Counter-attack",)
    assert set(FIELDS) < set(odds.to_dict())


def forever(bout):
    return steps.dice("tie", 1).then(lambda faces: forever(bout))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda bout: steps.chance("coin", {1: 0.5, 2: 0.6}), '"coin" add up to 1.1'),
        (forever, "never ends"),
        (lambda bout: steps.dice("D6", 1).until(lambda faces: faces[0] > 6), "never ends"),
        (lambda bout: steps.if_standing(DEFENDER, steps.pool(bout, DEFENDER)), r"if_standing\(\) was given a Pool"),
        (lambda bout: steps.choose(ATTACKER, press=lambda: as_2023(bout)), "was given a function"),
        (lambda bout: steps.dice("D6", 1).then(lambda faces: (as_2023(bout), as_2023(bout))), "several steps"),
        (lambda bout: whole(bout, ATTACKER), "never land"),
        (lambda bout: steps.in_order(whole(bout, ATTACKER), as_2023(bout)), "never land"),
        (lambda bout: steps.attack(steps.pool(bout, ATTACKER, to_hit=0.5)), "whole numbers"),
        (lambda bout: None, 'End it with "return"'),
        (lambda bout: steps.land(steps.roll(steps.pool(bout, ATTACKER))), r"land\(\) was given a step"),
        (lambda bout: steps.attack(steps.pool(bout, "attacker")), "bout.active"),
        (lambda bout: bout.options.bonus, 'no option is called "bonus"'),
        (lambda bout: whole(bout, ATTACKER, str), "score"),
        (lambda bout: steps.highest_first(whole(bout, DEFENDER), whole(bout, ATTACKER)), "attacker's roll and then"),
    ],
)
@pytest.mark.parametrize("run", [melee.duel, melee.narrate])
def test_a_faulty_rule_gets_a_clear_error(rule, message, run):
    with pytest.raises(melee.MeleeError, match=message):
        run(fighter(), fighter(), steps.house_rule("mine")(rule))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: steps.house_rule("Batches"), "built in"),
        (lambda: steps.house_rule(as_2023), "Give it a name"),
        (lambda: steps.house_rule("mine", options={"bonus": 2}), "a list"),
        (lambda: steps.house_rule("mine", options=["bonus"]), "write them like"),
        (lambda: steps.trait("parry"), "built in"),
    ],
)
def test_a_faulty_declaration_is_refused(make, message):
    with pytest.raises(melee.MeleeError, match=message):
        make()


def test_a_sweep_is_right_when_it_varies_a_skill_that_looks_up_a_stat():
    steps.skill("Flair")(lambda own, situation: own.replace(A=3) if own.WS in {2} else own)
    vary = {"attacker.skills": ["Flair"], "attacker.WS": [2, 3], "charge_bonus": [0]}
    expected = [fight(each, fighter(), "batches").edge for each in (fighter(WS=2, A=3), fighter(WS=3))]
    assert list(melee.sweep(fighter(), fighter(), "batches", vary=vary)["edge"]) == pytest.approx(expected)
