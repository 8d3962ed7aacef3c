"""What best play guarantees, what pruning may not change, and what a user's policy sees."""

from functools import partial
from random import Random

import pytest
from support import figures, reference

import melee
from melee.ask import fights
from melee.engine import Turns
from melee.engine.choices import minimax, ranked
from melee.engine.choices.graph import graph_of, plan_of
from melee.engine.memo import forget_everything
from melee.games.necromunda import turn_taking

RULESETS = {
    "showdown": melee.ruleset("showdown", versatile="off"),
    "showdown-unspent": melee.ruleset("showdown", versatile="off", blocks="unspent"),
    "kill-team-port": melee.ruleset("kill-team-port"),
    "kill-team": melee.ruleset("kill-team"),
}
LENGTHS = (1, 2, "finish")


def pairing(game, seed, most_attacks=2):
    """Two reference fighters, cut down to be quick to solve."""
    random = Random(f"{game} {seed}")
    chosen = random.choices(list(reference(game).values()), k=2)
    if game == "kill-team":
        return [each.replace(A=random.randint(2, 3), W=random.randint(5, 9)) for each in chosen]
    return [each.replace(A=random.randint(1, most_attacks), WS=random.randint(2, 4)) for each in chosen]


def at_random(seed):
    """A fixed but arbitrary policy, which depends on the whole position."""

    def policy(at):
        seen = (seed, at.me, at.enemy, *(len(hits) for hits in (at.my_hits, at.enemy_hits, at.enemy_strikes)))
        return at.moves[hash((*seen, at.my_hits.criticals, len(at.moves))) % len(at.moves)]

    return policy


@pytest.mark.parametrize("exchanges", LENGTHS)
@pytest.mark.parametrize("name", RULESETS)
def test_no_policy_does_better_against_best_play_than_best_play(name, exchanges):
    rules, losses = RULESETS[name], []
    for seed in range(3):
        a, b = pairing(rules.game.name, f"{name} {exchanges} {seed}")
        value = melee.duel(a, b, rules, exchanges).edge
        for policy in ("strike", "block", "greedy", at_random(seed)):
            losses.append(value - melee.duel(a, b, rules.replace(attacker_play=policy), exchanges).edge)
            losses.append(melee.duel(a, b, rules.replace(defender_play=policy), exchanges).edge - value)
    assert min(losses) > -1e-9
    assert max(losses) > 0.01


@pytest.mark.parametrize("exchanges", LENGTHS)
@pytest.mark.parametrize("play", ["best", "greedy", "block"])
def test_pruning_changes_no_value(monkeypatch, play, exchanges):
    rules, sizes = RULESETS["showdown"].replace(play=play), []

    def measured(*args):
        found = plan_of(*args)
        sizes[-1] = max(sizes[-1], sum(layer.children.size for layer in graph_of(found).layers))
        return found

    monkeypatch.setattr(minimax, "plan_of", measured)
    for seed in range(4):
        a, b = pairing("necromunda", f"{play} {exchanges} {seed}", most_attacks=3)
        solutions = []
        for prune in (True, False):
            monkeypatch.setattr(turn_taking, "Turns", partial(Turns, prune=prune))
            sizes.append(0)
            solutions.append(fights.run_solver(rules, fights.set_up(rules, a, b), exchanges, effort=True)[1])
        assert sizes[-2] < sizes[-1]
        for pruned, whole in zip(*solutions, strict=True):
            assert pruned == pytest.approx(whole, abs=1e-9)


@pytest.mark.parametrize("name", RULESETS)
def test_best_is_greedy_for_one_exchange(name):
    rules = RULESETS[name]
    a, b = pairing(rules.game.name, name)
    assert figures(melee.duel(a, b, rules.replace(play="greedy"))) == pytest.approx(figures(melee.duel(a, b, rules)))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("name", ["showdown", "showdown-unspent"])
def test_best_play_is_the_same_with_and_without_a_graph(name, seed, monkeypatch):
    """Two sides that play alike can do without one. Greedy is best in a last exchange, but is not alike."""
    a, b = pairing("necromunda", f"graph {seed}", most_attacks=4)
    forget_everything()
    monkeypatch.setattr(ranked, "_MOST_LISTED", 0)
    without, listed = (melee.duel(a, b, RULESETS[name].replace(defender_play=play)) for play in ("best", "greedy"))
    assert figures(without) == pytest.approx(figures(listed), abs=1e-10)
    assert without.effort == pytest.approx(listed.effort)


@pytest.mark.parametrize("play", ["strike", "block"])
@pytest.mark.parametrize("name", RULESETS)
def test_a_function_that_names_a_kind_of_move_is_that_play(name, play):
    rules = RULESETS[name]
    a, b = pairing(rules.game.name, name)
    named, function = (melee.duel(a, b, rules.replace(play=each), 2) for each in (play, lambda _: play))
    assert figures(function) == pytest.approx(figures(named), abs=1e-12)
    assert function.effort == pytest.approx(named.effort)


@pytest.mark.parametrize("name", RULESETS)
def test_a_function_is_followed_with_real_dice_too(name):
    rules = RULESETS[name].replace(attacker_play=at_random(1), defender_play=at_random(2))
    a, b = pairing(rules.game.name, name)
    exact, rolled = melee.duel(a, b, rules, 2), melee.simulate(a, b, rules, 2, trials=1000, seed=1)
    assert figures(rolled) == pytest.approx(figures(exact), abs=5 / 1000**0.5)


@pytest.mark.parametrize("name", RULESETS)
def test_solving_in_chunks_changes_nothing(monkeypatch, name):
    rules = RULESETS[name]
    a, b = pairing(rules.game.name, name)
    whole = fights.run_solver(rules, fights.set_up(rules, a, b), 2, effort=True)[1]
    monkeypatch.setattr(minimax, "_CHUNK", 1)
    monkeypatch.setattr(minimax, "_THREADS", 1)
    for chunked, expected in zip(
        fights.run_solver(rules, fights.set_up(rules, a, b), 2, effort=True)[1], whole, strict=True
    ):
        assert chunked == pytest.approx(expected, abs=1e-12)


def test_a_policy_sees_the_position_from_its_own_side():
    sure = reference("kill-team")["Ref Recruit"].replace(W=1, normal=0, critical=0)
    a, b = sure.replace(A=2, traits="Accurate 2, Severe, Shock"), sure.replace(A=3, W=2, traits="Accurate 3")
    seen = set()

    def watch(at):
        hits = at.my_hits.criticals, at.my_hits.normals, at.enemy_hits.criticals, at.enemy_hits.normals
        seen.add((*hits, at.enemy_marks, at.me.wounds, at.enemy.wounds))
        return "strike"

    melee.duel(a, b, melee.ruleset("kill-team", defender_play=watch))
    assert (0, 2, 0, 1, ("Shock spent",), 2, 1) in seen
    assert {each[-2:] for each in seen} == {(2, 1)}


@pytest.mark.parametrize(
    ("policy", "message"),
    [(lambda at: "parry", "returned 'parry'. Return one of"), (lambda at: at.my_wounds, "AttributeError.*my_wounds")],
)
def test_a_slip_in_a_policy_is_reported(policy, message):
    a, b = pairing("kill-team", 0)
    with pytest.raises(melee.MeleeError, match=message):
        melee.duel(a, b, melee.ruleset("kill-team", play=policy))


def test_a_fight_to_the_finish_is_the_same_without_a_graph(monkeypatch):
    roster = reference("necromunda")
    fight = roster["Ref Ganger"], roster["Ref Maiden"], "showdown", "finish"
    listed = melee.duel(*fight)
    forget_everything()
    monkeypatch.setattr(ranked, "_MOST_LISTED", 0)
    without = melee.duel(*fight)
    assert figures(without) == pytest.approx(figures(listed), abs=1e-12)
    assert without.effort == pytest.approx(listed.effort)
