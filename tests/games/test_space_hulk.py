"""One Space Hulk assault: by hand, against published figures, and against a brute force that keeps every die."""

import dataclasses
import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from support import FIELDS, figures

import melee
from melee.engine import ATTACKER, say
from melee.findings.claims import Verdict, claims_of

MODELS = melee.load_fighters("space-hulk")
RULESETS = ("space-hulk-1e", "space-hulk-3e", "space-hulk-xt")
STEALER, BROODLORD, TERMINATOR = MODELS["Purestrain Genestealer"], MODELS["Broodlord"], MODELS["Terminator"]
CLAWS, HAMMER = MODELS["Terminator with lightning claws"], MODELS["Terminator Sergeant with thunder hammer"]
SERGEANT, HYBRID = MODELS["Terminator Sergeant with power sword"], MODELS["Genestealer Hybrid"]


def third(attacker, defender, exchanges=1, **options):
    return melee.duel(attacker, defender, melee.ruleset("space-hulk-3e", **options), exchanges)


def test_a_tie_is_fought_again():
    # 1d6+1 against 1d6: 21 wins, 5 ties and 10 losses in 36.
    assert melee.duel(SERGEANT, TERMINATOR, exchanges=2).attacker_wins == pytest.approx(21 / 36 * (1 + 5 / 36))
    to_the_end = melee.duel(SERGEANT, TERMINATOR, exchanges="finish")
    assert (to_the_end.attacker_wins, to_the_end.expected_exchanges) == pytest.approx((21 / 31, 36 / 31))


def test_parry():
    # With a 1 to 6 of its own, 1d6 wins against 0 to 5 faces. It parries all others but a tie with a 1, 2 or 3,
    # where a new roll would lose more often than win.
    wins = sum(own - 1 + (6 - own + (own > 3)) * (own - 1) / 6 for own in range(1, 7)) / 36
    sword = MODELS["Hybrid with power sword"]
    odds = third(sword, TERMINATOR)
    assert (odds.attacker_wins, odds.effort.decisions) == pytest.approx((wins, 1))
    assert melee.duel(sword, TERMINATOR, melee.ruleset("space-hulk-1e", parries=True)).attacker_wins == pytest.approx(
        wins
    )
    assert melee.duel(sword, TERMINATOR, "space-hulk-1e").attacker_wins == pytest.approx(15 / 36)


def test_block_takes_a_die_but_never_the_last():
    # 1d6+2 scores 3 to 8, against two dice in place of three.
    assert third(STEALER, HAMMER).defender_wins == pytest.approx((4 + 9 + 16 + 25 + 36 + 36) / 6**3)
    assert third(TERMINATOR, HAMMER).attacker_wins == pytest.approx((1 + 2 + 3) / 36)


def test_psi_counts_in_the_first_exchange_only():
    # 1d6+3 against 1d6 wins 30 and ties 3 in 36. Then 1d6+1 wins 21.
    librarian = MODELS["Terminator Librarian"].replace(psi=2)
    assert third(librarian, TERMINATOR, 2).attacker_wins == pytest.approx(30 / 36 + 3 / 36 * 21 / 36)


def test_from_the_side_a_front_weapon_is_no_use_until_its_bearer_turns():
    first = third(TERMINATOR, CLAWS, facing="side")
    assert (first.attacker_wins, first.defender_wins) == pytest.approx((15 / 36, 0))
    turned = (1 * 1 + 3 * 2 + 5 * 3 + 7 * 4 + 9 * 5 + 11 * 6) / 216  # 2d6+1 against 1d6
    assert third(TERMINATOR, CLAWS, 2, facing="side").defender_wins == pytest.approx(21 / 36 * turned)


@pytest.mark.parametrize(
    ("marine", "options", "published"),
    [
        (CLAWS, {}, (52.8, 19.2, 27.9)),
        (CLAWS, {"guard": True}, (64.8, 18.5, 16.7)),
        (HAMMER, {"guard": True, "play": "safe"}, (71.7, 17.4, 11.0)),
    ],
)
def test_math_hulk(marine, options, published):
    odds = third(STEALER, marine, **options)
    found = [100 * odds.defender_wins, 100 * odds.both_standing, 100 * odds.attacker_wins]
    assert found == pytest.approx(published, abs=0.05)


def brute_force(dice, bonuses, traits, plays, guard, flanked):
    """The chances that the attacker and the defender kill, in fractions."""
    traits = (traits[0], () if flanked else traits[1])
    dice = [max(1, dice[side] - ("Block" in traits[1 - side])) for side in (0, 1)]

    def throws(number):
        return list(product(range(1, 7), repeat=number))

    def mean(results):
        return tuple(sum(column) / Fraction(len(results)) for column in zip(*results, strict=True))

    @cache
    def go(stage, *hands):
        if stage == 3:
            mighty = ["Mighty Blow" in traits[side] and dice[side] > 1 for side in (0, 1)]
            a, b = (max(hands[side]) + min(hands[side]) * mighty[side] + bonuses[side] for side in (0, 1))
            return int(a > b), int(b > a and not flanked)
        keep, who = go(stage + 1, *hands), min(stage, 1)
        if not (guard if stage == 2 else "Parry" in traits[who]):
            return keep
        whose = 1 if stage == 2 else 1 - who
        left = hands[whose][:-1] if stage < 2 else hands[whose][1:] if guard == "one" else ()
        new = [tuple(sorted(left + more)) for more in throws(dice[whose] - len(left))]
        again = mean([go(stage + 1, *((hands[0], hand) if whose else (hand, hands[1]))) for hand in new])

        def worth(odds):
            kill, die = odds[who], odds[1 - who]
            return {"best": (kill - die,), "safe": (-die, kill), "bold": (kill, -die)}[plays[who]]

        return again if worth(again) > worth(keep) else keep

    return mean([go(0, tuple(sorted(a)), tuple(sorted(b))) for a in throws(dice[0]) for b in throws(dice[1])])


def against_brute_force(dice, bonuses, traits, plays, guard, flanked):
    a, b = (TERMINATOR.replace(A=dice[side], WS=bonuses[side], traits=traits[side]) for side in (0, 1))
    options = {"guard": bool(guard), "guard_dice": guard or "one", "facing": "side" if flanked else "front"}
    odds = third(a, b, attacker_play=plays[0], defender_play=plays[1], **options)
    expected = brute_force(dice, bonuses, traits, plays, guard, flanked)
    return (odds.attacker_wins, odds.defender_wins), pytest.approx(tuple(map(float, expected)), abs=1e-12)


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_rules_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    traits = [[trait for trait in ("Parry", "Block", "Mighty Blow") if rng.random() < 0.55] for _ in "ab"]
    dice, bonuses = rng.choice([(1, 1), (1, 3), (2, 2), (3, 1), (2, 3), (4, 1)]), rng.choices(range(4), k=2)
    plays, guard = rng.choices(["best", "safe", "bold"], k=2), rng.choice(["", "one", "all"])
    found, expected = against_brute_force(dice, bonuses, traits, plays, guard, rng.random() < 0.2)
    assert found == expected


@pytest.mark.parametrize("traits", [[], ["Mighty Blow"]])
def test_forgetting_the_middle_dice_changes_nothing(traits):
    found, expected = against_brute_force((1, 5), (2, 0), (["Parry"], traits), ("best", "best"), "one", False)
    assert found == expected


def test_a_ruleset_ignores_the_options_of_the_others():
    others = {
        "space-hulk-1e": {"guard": True, "guard_dice": "all", "ladder": False},
        "space-hulk-3e": {"parries": True, "ladder": False},
        "space-hulk-xt": {"parries": True, "guard": True, "play": "safe"},
    }
    for name, options in others.items():
        rules = melee.ruleset(name, **options)
        assert figures(melee.duel(STEALER, HAMMER, rules)) == figures(melee.duel(STEALER, HAMMER, name))
        assert rules.new_steps == melee.ruleset(name).new_steps


def test_a_function_is_refused_as_a_way_to_play():
    with pytest.raises(melee.MeleeError, match='"best", "safe" or "bold"'):
        melee.ruleset("space-hulk-3e", defender_play=lambda position: position.moves[0])


def test_a_sweep_cell_is_the_lone_duel():
    vary = {"both.A": [1, 2], "defender.WS": [0, 2], "charge_bonus": [-1, 1]}
    table = melee.sweep(BROODLORD, SERGEANT, RULESETS, "finish", vary)
    assert len(table) == 24
    for row in table.to_dict("records"):
        a, b = BROODLORD.replace(dice=row["both.A"]), SERGEANT.replace(dice=row["both.A"], rank=row["defender.WS"])
        odds = melee.duel(a, b, melee.ruleset(row["ruleset"], charge_bonus=row["charge_bonus"]), "finish")
        assert {field: row[field] for field in FIELDS} == pytest.approx(figures(odds))


def test_rolled_dice_agree_with_the_exact_odds_through_every_re_roll():
    a, b = BROODLORD.replace(traits="Parry, Mighty Blow"), CLAWS.replace(traits="Parry, Block", WS=1)
    rules = melee.ruleset("space-hulk-3e", guard=True, guard_dice="all")
    exact, rolled = melee.duel(a, b, rules, "finish"), melee.simulate(a, b, rules, "finish", trials=4000)
    assert rolled.attacker_wins == pytest.approx(exact.attacker_wins, abs=0.03)
    assert rolled.effort == pytest.approx(exact.effort, rel=0.04)


def test_the_story_builds_the_dice_and_shows_the_choices():
    told = repr(melee.narrate(STEALER, CLAWS, "space-hulk-xt"))
    assert "fights with 2d6+2: Base 1d6−2 → Lightning claws 1d6+4 → Ladder 2d6+2" in told
    rules = melee.ruleset("space-hulk-3e", guard=True)
    stories = "".join(repr(melee.narrate(BROODLORD, SERGEANT, rules, "finish", seed)) for seed in range(12))
    for words in ("parries the 6", "does not parry", "on Guard, and rolls its", "for Mighty Blow", "is now: dead"):
        assert words in stories


def test_an_assault_that_can_hurt_nobody_leaves_both_standing():
    # The Hybrid's best is 4, the Sergeant's worst is 4, and the Sergeant is facing away.
    rules = melee.ruleset("space-hulk-1e", facing="side")
    assert melee.duel(HYBRID, SERGEANT.replace(rank=3), rules).both_standing == pytest.approx(1)


def test_a_fight_in_which_nobody_can_be_hurt_ends_at_once():
    # Face to face someone can always be killed, so it takes a rule of one's own.
    truce = dataclasses.replace(melee.ruleset("space-hulk-xt"), exchange=lambda bout: say(ATTACKER, "waits"))
    for play in (melee.duel, lambda *fight: melee.simulate(*fight, trials=10)):
        odds = play(HYBRID, TERMINATOR, truce, "finish")
        assert (odds.both_standing, odds.expected_exchanges) == (1, 1)
    assert melee.narrate(HYBRID, TERMINATOR, truce, "finish").ending.startswith("Both are still standing")


def test_the_claims():
    expected = {
        "give back the first edition's dice": (Verdict.HOLDS, "XT: 15 of 15"),
        "worth the same": (
            Verdict.FAILS,
            "wins 58.33% of rolls, ties 14.81% and loses 26.85%. To the finish it wins 68.48%",
        ),
        "higher rung": (Verdict.IN_PART, "2d6+1 (average score 5.47) up to 3d6 (4.96)"),
        "could be 2d6": (Verdict.FAILS, "wins 31.5%"),
        "high bonus": (Verdict.IN_PART, "Genestealer 92.0%"),
        "Trained models": (Verdict.IN_PART, "claws: 2d6+2"),
        "Ferocious models": (Verdict.IN_PART, "1d6+3 becomes 2d6+1"),
        "worth 3": (Verdict.IN_PART, "alone: 1d6+1 in XT, and 1d6+2"),
        "against a Genestealer": (Verdict.HOLDS, "we get 71.7 / 17.4 / 11.0"),
        "Against a Broodlord": (Verdict.FAILS, "on Guard win 23.44%"),
    }
    for claim, (says, (verdict, figure)) in zip(claims_of("space-hulk"), expected.items(), strict=True):
        assert says in claim.says
        assert claim.verdict == verdict, says
        assert figure in " ".join(claim.figures)
