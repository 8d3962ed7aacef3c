"""The MechWarrior notebook. The expected figures come from lone duels."""

import numpy as np
import pytest
from pages import Page
from pytest import approx

import melee
from melee import steps
from melee.findings import mechwarrior
from melee.findings.claims import Verdict, claims_of
from melee.findings.mechwarrior import Match
from melee.games.mechwarrior import TACTICS, Manoeuvre, Tactic, with_tactics

ROSTER = melee.load_fighters("mechwarrior")
OPTIONAL = melee.ruleset("mechwarrior-optional")
GUARD, TROOPER = ROSTER["Security guard"], ROSTER["Infantry trooper"]


def edge(a, b, mine="plain", theirs="plain", exchanges="finish", **options):
    return melee.duel(a, b, OPTIONAL.replace(attacker_tactic=mine, defender_tactic=theirs, **options), exchanges).edge


def test_changed_parameters_reach_the_page():
    given = {"attacker": TROOPER.name, "defender": GUARD.name, "others": GUARD.name, "changes": "wound_step=4"}
    page = Page("mechwarrior", **given, exchanges=1, ruleset="mechwarrior-optional (space=confined)")
    assert "Infantry trooper against Security guard, one exchange" in repr(page.answer())
    assert "our assumption" in repr(page.answer())
    payoffs, constants = page.payoff_chart().data, page.constants_chart().data
    cell = payoffs.set_index("attacker_tactic").loc["Tackle", "Wild Swing"]
    assert cell == approx(edge(TROOPER, GUARD, "tackle", "wild-swing", 1, space="confined"), abs=1e-8)
    assert list(constants["change"]) == ["As assumed", "4 damage a wound level"]


@pytest.mark.parametrize("bonus", [0, 3])
@pytest.mark.parametrize("pair", [(GUARD, GUARD), (GUARD, TROOPER)])
def test_solving_a_fight_once_for_both_sides_changes_nothing(pair, bonus):
    match = Match(*pair, OPTIONAL.replace(charge_bonus=bonus), 2)
    for pick in (("tackle", "all-out"), ("all-out", "tackle"), ("plain", "plain")):
        assert match.edge(*pick) == approx(edge(*pair, *pick, 2, charge_bonus=bonus), abs=1e-12)


def test_a_search_from_the_wrong_guess_finds_the_whole_tables_equilibrium():
    usual = Match(GUARD, GUARD, OPTIONAL)
    harder = usual.under(target_number=14)
    found = harder.best_from(usual.best)
    assert np.count_nonzero(found.rows) > 1
    assert found.rows == approx(harder.best.rows)
    assert (harder.payoffs @ found.columns).max() == approx(0, abs=1e-9)


def test_the_answer_turns_with_the_fighter_and_the_constants():
    def headline(**parameters):
        return repr(Page("mechwarrior", changes="prone_bonus=0", others="Technician", **parameters).answer())

    assert min(edge(GUARD, GUARD, "all-out", name) for name in TACTICS) == approx(0)
    assert "best play for both is All-out Attack" in (usual := headline())
    assert edge(ROSTER["Technician"], ROSTER["Technician"], "all-out") > 0
    assert "All-out Attack is best for 2 of 2 fighters tried" in usual
    assert "best play for both is Plain" in headline(attacker=TROOPER)
    assert "is a mix of Wild Swing" in headline(ruleset="mechwarrior-optional (target_number=14)")


def test_a_conclusion_is_overturned_only_where_the_duels_say_so():
    assert edge(GUARD, GUARD, "wild-swing") > 0 > edge(GUARD, GUARD, "wild-swing", target_number=14)
    assert edge(GUARD, GUARD, "wild-swing", prone_bonus=0) > 0
    match, changes = (
        Match(GUARD, GUARD, OPTIONAL),
        mechwarrior.other_numbers(OPTIONAL, ["target_number=14", "prone_bonus=0"]),
    )
    found = mechwarrior.conclusions(match, changes).set_index("conclusion")
    assert list(found.loc["Against plain attacks, Wild Swing is better than Plain"]) == ["1 of 2", "Attacks need 14"]
    assert list(mechwarrior.what_if(match, changes)["same_tactics"]) == [False, True]


def test_each_section_is_measured_alone_against_the_base():
    shifts = mechwarrior.section_shifts([GUARD, TROOPER], OPTIONAL, "finish", "all-out")
    data = shifts[shifts["attacker"] == GUARD.name].set_index("section")
    off = dict.fromkeys(data.index, False)
    base = melee.duel(GUARD, TROOPER, "mechwarrior-base", "finish").edge
    assert data.loc["fumbles", "shift"] == approx(edge(GUARD, TROOPER, **off | {"fumbles": True}) - base)


def test_a_designers_own_manoeuvre_gets_a_row():
    sure = Tactic("Sure Blow", Manoeuvre("Sure Blow", dice=3, own_tn=-6))
    steps.derive(OPTIONAL, "sure", **with_tactics({"sure": sure}))
    page = Page("mechwarrior", ruleset="sure", exchanges=1, changes="prone_bonus=0")
    assert "the attacker gains edge with Sure Blow" in repr(page.answer())
    cell = page.payoff_chart().data.set_index("attacker_tactic").loc["Sure Blow", "Plain"]
    assert cell == approx(melee.duel(GUARD, GUARD, melee.ruleset("sure", attacker_tactic="sure")).edge)


def test_a_fight_that_nobody_can_win():
    wall = GUARD.replace(armour=12, cover=100, weapon="")
    page = Page("mechwarrior", attacker=wall, exchanges=1, changes="prone_bonus=0")
    assert "no tactic makes any difference" in repr(page.answer())
    assert "0 of the attacker's 9 tactics are dominated" in repr(page.dominated_table())
    assert "Several tactics share" in page.payoff_chart().title


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"attacker": "Comando"}, 'attacker: .* Did you mean "Commando"'),
        ({"others": ["Security guard"]}, "others: name at least one fighter besides"),
        ({"ruleset": "mechwarrior-base"}, "ruleset: this page needs the manoeuvres"),
        ({"ruleset": "mechwarrior-optional (attacker_tactic=block)"}, "ruleset: this page tries every tactic"),
        ({"changes": ["target=10"]}, 'changes: .*"target_number"'),
        ({"changes": ["wound_step=0"]}, "changes: .*1 to 20"),
        ({"changes": [10]}, "changes: .*target_number=10"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        Page("mechwarrior", **given)


def test_the_claims():
    all_out, *rest = claims = claims_of("mechwarrior")
    assert all(claim.verdict == Verdict.HOLDS and claim.rests_on for claim in claims)
    assert edge(GUARD, GUARD, "all-out") > 0 > edge(TROOPER, TROOPER, "all-out")
    assert all_out.flips  # only a gun makes it a trade
    figures = " ".join(figure for claim in rest for figure in claim.figures)
    assert "33.3% of fumbles drop it" in figures
    assert "28%, 36%, 45%, 55% and 64%" in figures  # WIL 4 fails against 13, 14 and so on
