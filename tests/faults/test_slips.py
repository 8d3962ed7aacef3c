"""A slip in a rule is an error, or does what it looks like."""

import os
import random

import pytest
from pytest import approx

import melee
from melee import steps
from melee.steps import ATTACKER, DEFENDER

TALLY = {"n": 0}


@pytest.fixture
def pawn():
    @steps.game("toy", skills=["Tough"])
    class Pawn:
        WS: int = steps.roll_needed()
        A: int = steps.number(1, 6)
        style: str = steps.one_of("light", "heavy")
        W: int = steps.health(1, 9)

    return Pawn(name="Pawn", WS=4, A=2, style="light", W=1).replace(WS="4+", style="light", skills="Tough")


def wins(pawn, rule):
    return melee.duel(pawn, pawn, steps.ruleset("toy", game="toy")(rule)).attacker_wins


def kill(bout):
    return steps.damage(bout, DEFENDER, 1)


def blow(bout, need=4):
    return steps.passes("Hit", need).then(lambda hit: kill(bout) if hit else None)


def kill_if(bout, test):
    return lambda value: kill(bout) if test(value) else None


CANCELLING = ((-1,), (0,), (0,), (1,), (1,), (1,))


def picks_one_of_two(bout):
    hard, easy = blow(bout, 6), blow(bout, 4)
    return easy if bout.charge else hard


def keeps_a_cache(bout):
    known = {}
    return steps.total("Roll", 1).then(lambda face: kill(bout) if known.setdefault(face, face > 3) else None)


@pytest.mark.parametrize(
    ("rule", "chance"),
    [
        (lambda b: steps.count("Roll", [CANCELLING] * 2).then(kill_if(b, lambda n: n[0] > 0)), 21 / 36),
        (lambda b: steps.count("Roll", [((0,), (70_000,))] * 2).then(kill_if(b, lambda n: n[0] > 70_000)), 1 / 4),
        (lambda b: steps.die("Roll", [kill(b), None, None]), 1 / 3),
        (lambda b: steps.chance("Roll", {kill(b): 0.25, None: 0.75}), 1 / 4),
        (lambda b: steps.successes("Roll", 2, 4, critical=6).then(kill_if(b, bool)), 3 / 4),
        (lambda b: blow(b, 4 if b.active == "attacker" else 6), 1 / 2),
        (lambda b: blow(b, 4 if b.passive != "Attacker" else 6), 1 / 2),
        (lambda b: blow(b, 4 if b[ATTACKER].WS == "4+" else 6), 1 / 2),
        (lambda b: blow(b, 4 if b[ATTACKER].WS in ("3+", "4+") else 6), 1 / 2),
        (lambda b: blow(b, 4 if b[ATTACKER].style == "Light" else 6), 1 / 2),
        (lambda b: blow(b, 4 if "tough" in b[ATTACKER].skills else 6), 1 / 2),
        (picks_one_of_two, 1 / 2),
        (keeps_a_cache, 1 / 2),
    ],
)
def test_it_does_what_it_looks_like(pawn, rule, chance):
    assert wins(pawn, rule) == approx(chance)


def forgets_the_reply(bout):
    strike = blow(bout)
    reply = steps.if_standing(DEFENDER, blow(bout))  # noqa: F841
    return strike


def keeps_the_last(bout):
    for _ in range(2):
        strike = blow(bout)
    return strike


def assigns_twice(bout):
    strike = blow(bout)
    strike = blow(bout)
    return strike


def drops_a_then(bout):
    roll = steps.passes("Hit", 4)
    roll.then(kill_if(bout, bool))
    return roll


def drops_a_copy(bout):
    me = bout[ATTACKER]
    me.replace(WS=2)
    return blow(bout, me.WS)


def imports_numpy(bout):
    import numpy as np

    return blow(bout, 6 if np.random.random() < 1e-6 else 4)


def seeds_first(bout):
    random.seed(1)
    return blow(bout, random.randint(2, 6))


def counts_in_a_dictionary(bout):
    used = {"n": 0}

    def follow(face):
        used["n"] += 1
        return kill(bout) if used["n"] <= 2 else None

    return steps.total("Roll", 1).then(follow)


def counts_in_a_global(bout):
    TALLY["n"] += 1
    return blow(bout, 2 + TALLY["n"] % 5)


def uses_up_a_list(bout):
    rerolls = [1]
    return steps.total("Roll", 1).then(lambda face: blow(bout) if rerolls and rerolls.pop() else None)


def yields(bout):
    yield blow(bout)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda b: steps.in_order(blow(b) for _ in range(2)), "several steps"),
        (lambda b: steps.in_order((blow(b), blow(b))), "several steps"),
        (lambda b: steps.in_order(map(blow, [b, b])), "several steps"),
        (lambda b: steps.in_order({"first": blow(b)}), "several steps"),
        (lambda b: steps.total("Roll", 1).then(lambda n: (kill(b) for _ in range(n))), "several steps"),
        (lambda b: steps.total("Roll", 1).then(lambda n: (n, [kill(b)])), "several steps"),
        (lambda b: steps.say(ATTACKER, "strikes", blow(b)), "plain value"),
        (lambda b: steps.remember("hit", blow(b)), "plain value"),
        (yields, "several steps"),
        (forgets_the_reply, "reply = .* built and never returned"),
        (keeps_the_last, "built and never returned"),
        (assigns_twice, "built and never returned"),
        (drops_a_then, "built and never returned"),
        (drops_a_copy, "changed copy"),
        (imports_numpy, "random number"),
        (seeds_first, "random number"),
        (lambda b: blow(b, 2 + os.urandom(1)[0] % 5), "asked the same thing again"),
        (counts_in_a_dictionary, "asked the same thing again"),
        (counts_in_a_global, "asked the same thing again"),
        (uses_up_a_list, "asked the same thing again"),
        (lambda b: steps.dice("Roll", 1).then(kill_if(b, lambda faces: faces == 6)), "several results"),
        (lambda b: steps.successes("Roll", 2, 4, critical=6).then(kill_if(b, lambda n: n != 0)), "several results"),
        (lambda b: blow(b, 4 if 6 in steps.dice("Roll", 2) else 6), "no result yet"),
        (lambda b: blow(b, 4 if b.active == "atacker" else 6), 'Did you mean "attacker"'),
        (lambda b: blow(b, 4 if b.active else 6), "neither true nor false"),
        (lambda b: blow(b, 4 if b.charging(b[ATTACKER]) else 6), "takes a side"),
        (lambda b: blow(b, 4 if b[ATTACKER].style == "hevy" else 6), 'Did you mean "heavy"'),
        (lambda b: blow(b, 0.5), "face that is needed"),
        (lambda b: blow(b, b[ATTACKER].A > 1), "face that is needed"),
    ],
)
def test_it_is_an_error(pawn, rule, message):
    with pytest.raises(melee.MeleeError, match=message):
        wins(pawn, rule)


@pytest.fixture
def ganger():
    return melee.build_fighter("Orlock Gunner, fighting knife, Step Aside").replace(WS="4+", A=1)


@pytest.mark.parametrize("test", [bool, lambda hits: not not hits, lambda hits: hits != 0, lambda hits: not hits == 0])  # noqa: SIM201, SIM208
def test_hits_are_true_if_there_are_any(ganger, test):
    @steps.house_rule("mine", states={"marked": False})
    def rule(bout):
        def mark(hits):
            return steps.become(DEFENDER, marked=test(hits))

        return steps.roll(steps.pool(bout, ATTACKER)).then(mark)

    ends = melee.duel(ganger, ganger, rule).ends
    assert sum(chance for (_, defender), chance in ends.items() if defender.marked) == approx(3 / 4)


def test_a_skill_is_found_in_any_case_and_never_misspelt(ganger):
    def looking_for(name):
        rule = steps.house_rule("mine")(lambda bout: steps.damage(bout, DEFENDER, int(name in bout[ATTACKER].skills)))
        return melee.duel(ganger, ganger, rule).defender_hurt

    assert (looking_for("step aside"), looking_for("Dodge"), looking_for("Hatred")) == (1, 0, 0)
    with pytest.raises(melee.MeleeError, match='Did you mean "Step Aside"'):
        looking_for("Step Asside")


def test_a_trait_that_drops_its_blow_is_an_error(ganger):
    @steps.trait("Keen")
    def keen(blow, situation):
        blow.replace(S=9)
        return blow

    with pytest.raises(melee.MeleeError, match="changed copy"):
        melee.duel(ganger.replace(traits="Keen"), ganger)


def test_a_sweep_agrees_with_its_duels_when_a_rule_tests_a_type(ganger):
    @steps.house_rule("mine")
    def rule(bout):
        return steps.attack(steps.pool(bout, ATTACKER, extra=2 if type(bout[ATTACKER].A) is int else 0))

    swept = melee.sweep(ganger, ganger, rule, vary={"attacker.A": [1, 2, 3]})["edge"]
    assert list(swept) == approx([melee.duel(ganger.replace(A=n), ganger, rule).edge for n in (1, 2, 3)])


def test_a_faulty_declaration_says_what_to_type(pawn):
    with pytest.raises(melee.MeleeError, match=r"steps\.skill"):
        steps.trait("Keen", game="toy")
    with pytest.raises(melee.MeleeError, match='Choose from "W"'):
        pawn.starting_with(banana=3)
    for declare in (steps.ruleset, steps.house_rule, lambda name, **more: steps.derive("batches", name, **more)):
        with pytest.raises(melee.MeleeError, match='Did you mean "learn"'):
            declare("mine", lern=["a step"])
