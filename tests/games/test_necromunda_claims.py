"""The claims of "Rethinking Close Combat": their figures are right, and their verdicts follow the figures."""

import re

import pytest
from games.necromunda_rig import blade, dummy, fighter, pistol, unarmed
from support import reference

import melee
from melee.design.cribs import RULES
from melee.design.guidelines import read_thresholds
from melee.design.measures import Scorer
from melee.findings import necromunda_claims as necromunda
from melee.findings import showdown_claims as necromunda_showdown
from melee.findings import willem_claims
from melee.findings.claims import Judge, Verdict, claims_of
from melee.rosters.roster import Roster

HOLDS, IN_PART, FAILS = Verdict.HOLDS, Verdict.IN_PART, Verdict.FAILS
DEADLY = fighter(blade("Sever"))  # each die fells 1 time in 4
STIMMER = reference("necromunda")["Ref Stimmer"]


def judge(specialist=DEADLY, regular=DEADLY, novice=DEADLY, **thresholds):
    fighters = (
        specialist.replace(name=necromunda.STIMMER, role="specialist"),
        regular.replace(name="Regular", role="regular"),
        novice.replace(name="Novice", role="novice"),
    )
    return Judge(Scorer(Roster(fighters)), read_thresholds(thresholds))


def test_the_ledger_has_all_nineteen_claims_with_figures(monkeypatch):
    shipped = necromunda.load_fighters("necromunda")
    some = (necromunda.STIMMER, "Goliath Forge Tyrant", "Escher Sister", "Cawdor Bonepicker", "Orlock Greenhorn")
    monkeypatch.setattr(necromunda, "load_fighters", lambda *_: Roster(shipped[name] for name in some))
    claims = claims_of("necromunda")
    assert len({claim.says for claim in claims}) == 19
    for claim in claims:
        assert claim.test and (claim.rests_on or claim.given) and claim.readings
        assert re.search(r"\d", claim.figures[0]) and not re.search(r"\bnan\b", " ".join(claim.figures))
    # The port, Initiative, and the ten on Rule #1. The 2023 rules and Rule #2 are known in full.
    assert sum(bool(claim.rests_on) for claim in claims) == 12
    (together,) = (claim for claim in claims if "go down together" in claim.says)
    assert together.verdict == FAILS and together.flips  # it is true only of players who never block


def test_if_you_charge_you_win():
    # The charge fells 7/16, the reaction 9/64. In the 27/64 left the defender is active first, with an edge of
    # 1/16 ÷ (1 + 9/16) = 1/25, so the charger wins 12/25.
    even = necromunda.charge_wins(judge())
    assert f"the charger wins {7 / 16 + 27 / 64 * 12 / 25:.1%}" in even.figures[0]
    assert even.verdict == FAILS and even.flips
    frenzied = DEADLY.replace(A=6)  # the charge alone fells 1 − (3/4)^7, or 87%
    assert necromunda.charge_wins(judge(frenzied)).verdict == IN_PART
    assert necromunda.charge_wins(judge(frenzied, frenzied, frenzied)).verdict == HOLDS


def test_many_attacks():
    claim = necromunda.many_attacks(judge(STIMMER))
    assert "has the most, 8" in claim.figures[0] and "twin 91.8%" in claim.figures[1]
    assert claim.verdict == IN_PART
    assert necromunda.many_attacks(judge(STIMMER.replace(A=4))).verdict == HOLDS
    assert necromunda.many_attacks(judge()).verdict == FAILS


def test_the_punching_bag():
    claim = necromunda.punching_bag(judge(STIMMER))
    assert claim.verdict == HOLDS and "before it can attack in 91.8%" in claim.figures[0]
    assert necromunda.punching_bag(judge()).verdict == FAILS


def test_both_go_down():
    # Striking with 2 dice against 1, each wounding 1 time in 3: 5/9 × 1/3.
    claim = necromunda_showdown.both_go_down(judge())
    assert f"{5 / 27:.1%}" in claim.readings[1][0] and (claim.verdict, claim.flips) == (FAILS, False)
    assert necromunda_showdown.both_go_down(judge(DEADLY.replace(A=4))).flips  # (1 − (2/3)^5) × (1 − (2/3)^4) is 70%


def test_the_first_batch():
    # Today, and with a first batch of two: 7/16 − 9/64. With one: 1/4 − 3/16 + 9/64. Later exchanges add −27/64 × 1/25.
    claim = necromunda.first_batch(judge())
    today, one = 19 / 64 - 27 / 1600, 13 / 64 - 27 / 1600
    assert f"{today:.1%} today, {one:.1%} with a first batch of one and {today:.1%} with two" in claim.figures[0]
    assert claim.verdict == HOLDS


def test_one_more_attack():
    def edge(first, second):
        return 1 - 0.75**first - 0.75**first * (1 - 0.75**second)

    # With 2 Attacks against 1, each side rolls its whole pool in one batch, so nothing changes.
    worth = 100 * (edge(3, 1) - edge(2, 2)) / 2
    claim = necromunda.attacks_gain_weight(judge())
    assert claim.figures[0] == f"For a specialist it adds {worth:.1f} points today and {worth:.1f} points in batches."
    assert claim.verdict == FAILS


def test_initiative_helps_only_where_it_differs():
    assert necromunda.initiative_is_good(judge()).verdict == FAILS  # 7/16 get no reply, as today
    assert necromunda.initiative_is_good(judge(no_reply=0.5)).verdict == IN_PART
    quick = judge(no_reply=0.5)
    roster = Roster([*quick.scorer.fighters, DEADLY.replace(name="Quick", role="specialist", I=2)])
    claim = necromunda.initiative_is_good(Judge(Scorer(roster), quick.thresholds))
    assert claim.verdict == HOLDS and f"{7 / 16 * 3 / 4:.1%} with +1" in claim.figures[0]


def test_a_juve_threatens_a_champion_that_cannot_block():
    # Its two unarmed dice hit on a 6, which wounds with no roll: 11/36.
    juve, statue = unarmed(WS=5), dummy()
    claim = necromunda_showdown.juves_threaten(judge(statue, novice=juve))
    assert claim.verdict == HOLDS and f"(unarmed) hurts it {11 / 36:.1%}" in claim.figures[0]
    assert necromunda_showdown.juves_threaten(judge(statue, novice=juve, chance_charging=0.31)).verdict == FAILS


def test_unarmed_strength_matters_to_a_fighter_with_many_dice():
    statue = dummy(W=10)  # nobody can go down
    assert necromunda_showdown.unarmed_strength(judge(statue, statue, unarmed())).verdict == HOLDS
    assert necromunda_showdown.unarmed_strength(judge(novice=unarmed(WS=6, A=4))).verdict == IN_PART


def test_the_verdict_on_unarmed_strength_follows_every_figure_shown():
    # The unarmed novice can't be hurt and barely hurts. The champion's twin would feel the change, if disarmed.
    champion = DEADLY.replace(WS=6, A=4)
    claim = necromunda_showdown.unarmed_strength(judge(champion, champion, unarmed(W=10, A=1, WS=2)))
    at_most = [float(re.search(r"([\d.]+) points at most", figure)[1]) for figure in claim.figures]
    assert at_most[0] < 10 < at_most[1]
    assert claim.verdict == IN_PART and claim.readings[0][1] == HOLDS


def test_strike_or_block_is_hard_only_if_the_best_rule_of_thumb_falls_short():
    champion = DEADLY.replace(A=3)

    def edge(**play):
        return melee.duel(champion, champion, melee.ruleset("showdown", **play)).edge

    costs = {name: (edge(defender_play=play) - edge(attacker_play=play)) / 2 for name, play in RULES.items()}
    best = min(costs, key=costs.get)
    assert costs[best] < 0.05 < costs["Always strike"]
    claim = necromunda_showdown.slow_and_hard(judge(champion))
    assert f'"{best}", gives up {100 * costs[best]:.1f} points' in claim.figures[1]
    assert claim.verdict == IN_PART


def test_willems_charge_is_longer_only_for_the_fast():
    # M 4 covers 6" in place of 5", 6" or 7". M 6 covers 9" in place of 7", 8" or 9".
    slow, fast = DEADLY.replace(M=4), DEADLY.replace(M=6)
    claim = willem_claims.longer_charges(judge(slow, slow, fast))
    assert (
        'sure from 6", against 5" today. From 6" and 7" it arrives 50.0% of the time, against 50.0%' in claim.figures[0]
    )
    assert 'sure from 9", against 7" today. From 8" and 9" it arrives 100.0%' in claim.figures[1]
    assert claim.verdict == IN_PART
    assert willem_claims.longer_charges(judge(fast, fast, fast)).verdict == HOLDS
    crawling = DEADLY.replace(M=2)
    assert willem_claims.longer_charges(judge(crawling, crawling, crawling)).verdict == FAILS


def test_sweeping_blows_help_only_where_the_mob_is_a_threat():
    wielder = fighter(blade("Unwieldy, Sever"), WS=2, A=2)
    assert willem_claims.sweeping_blows(judge(wielder)).verdict == HOLDS
    harmless = willem_claims.sweeping_blows(judge(wielder, dummy()))
    assert harmless.verdict == FAILS and "100.0% when it splits its dice, and 100.0% when" in harmless.figures[0]


def test_pistol_whipping_lies_between_no_pistol_and_a_loaded_one():
    strong, feeble = (fighter(blade(), pistol(S=strength)) for strength in (6, 1))
    claim = willem_claims.pistol_whipping(judge(strong))
    assert claim.verdict == HOLDS and "0.0 points of edge when dropped" in claim.figures[0]
    assert willem_claims.pistol_whipping(judge(feeble)).verdict == IN_PART  # it hits harder as a club


@pytest.mark.parametrize(
    ("claim", "lenient", "strict"),
    [
        (necromunda.port_solves_it, HOLDS, FAILS),
        (necromunda.batches_meet_all, HOLDS, FAILS),
        (necromunda_showdown.dominoes, FAILS, HOLDS),
        (necromunda_showdown.meets_three, IN_PART, FAILS),
    ],
)
def test_verdicts_follow_the_thresholds(claim, lenient, strict):
    scorer = judge(DEADLY.replace(A=2), novice=unarmed()).scorer
    nothing_passes = read_thresholds({"dominoes": 0, "chance_charging": 1, "fear": 1, "charge_edge": [0.99, 1]})
    assert claim(Judge(scorer, {})).verdict == lenient
    assert claim(Judge(scorer, nothing_passes)).verdict == strict
