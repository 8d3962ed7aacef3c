"""The MechWarrior notebook. The expected figures come from lone duels."""

import numpy as np
import pytest
from pytest import approx
from support import chart_tables, report

import melee
from melee import studies
from melee.analysis.claims.ledger import Verdict, claims_of
from melee.games.mechwarrior.analysis.tactics import NAMES, Match

ROSTER = melee.load_fighters("mechwarrior")
OPTIONAL = melee.ruleset("mechwarrior-optional")
GUARD, TROOPER = ROSTER["Security guard"], ROSTER["Infantry trooper"]


def edge(a, b, mine="plain", theirs="plain", exchanges="finish", **options):
    return melee.duel(a, b, OPTIONAL.replace(attacker_tactic=mine, defender_tactic=theirs, **options), exchanges).edge


def test_papermill_puts_changed_parameters_on_the_page(tmp_path):
    given = {"attacker": TROOPER.name, "defender": GUARD.name, "others": GUARD.name, "changes": "wound_step=4"}
    page = report(tmp_path, "mechwarrior", **given, exchanges=1, ruleset="mechwarrior-optional (space=confined)")
    assert "Infantry trooper against Security guard, one exchange" in page.select_one(".headline").text
    assert "our assumption" in page.select_one(".answer").text
    payoffs, *_, constants = chart_tables(page)
    cell = payoffs.set_index("attacker_tactic").loc["Tackle", "Wild Swing"]
    assert cell == approx(edge(TROOPER, GUARD, "tackle", "wild-swing", 1, space="confined"), abs=1e-8)
    assert list(constants["change"]) == ["As assumed", "4 damage a wound level"]


@pytest.mark.parametrize("bonus", [0, 3])
@pytest.mark.parametrize("pair", [(GUARD, GUARD), (GUARD, TROOPER)])
def test_solving_a_fight_once_for_both_sides_changes_nothing(pair, bonus):
    match = Match(*pair, OPTIONAL.replace(charge_bonus=bonus), 2)
    for tactics in (("tackle", "all-out"), ("all-out", "tackle"), ("plain", "plain")):
        assert match.edge(*tactics) == approx(edge(*pair, *tactics, 2, charge_bonus=bonus), abs=1e-12)


def test_a_search_from_the_wrong_guess_finds_the_whole_tables_equilibrium():
    usual = Match(GUARD, GUARD, OPTIONAL)
    harder = usual.under(target_number=14)
    found = harder.best_from(usual.best)
    assert np.count_nonzero(found.rows) > 1
    assert found.rows == approx(harder.best.rows)
    assert (harder.payoffs @ found.columns).max() == approx(0, abs=1e-9)


def test_the_answer_turns_with_the_fighter_and_the_constants():
    def headline(**parameters):
        return repr(studies.Mechwarrior(changes="prone_bonus=0", **parameters).answer())

    assert min(edge(GUARD, GUARD, "all-out", name) for name in NAMES) == approx(0)
    assert "best play for both is All-out Attack" in headline()
    assert "best play for both is Plain" in headline(attacker=TROOPER)
    assert "is a mix of Wild Swing" in headline(ruleset="mechwarrior-optional (target_number=14)")


def test_a_conclusion_is_overturned_only_where_the_duels_say_so():
    assert edge(GUARD, GUARD, "wild-swing") > 0 > edge(GUARD, GUARD, "wild-swing", target_number=14)
    assert edge(GUARD, GUARD, "wild-swing", prone_bonus=0) > 0
    study = studies.Mechwarrior(changes=["target_number=14", "prone_bonus=0"])
    assert "Wild Swing is better than Plain 1 of 2 Attacks need 14" in repr(study.conclusions_table())
    assert "after 1 of 2 changes" in study.constants_chart().title


def test_each_section_is_measured_alone_against_the_base():
    data = studies.Mechwarrior(others=[TROOPER]).sections_chart().data.set_index("section")
    off = dict.fromkeys(data.index, False)
    base = melee.duel(GUARD, TROOPER, "mechwarrior-base", "finish").edge
    assert data.loc["fumbles", "mean"] == approx(abs(edge(GUARD, TROOPER, **off | {"fumbles": True}) - base))


def test_a_fight_that_nobody_can_win():
    wall = GUARD.replace(armour=12, cover=100, weapon="")
    study = studies.Mechwarrior(attacker=wall, exchanges=1, changes="prone_bonus=0")
    assert "no tactic makes any difference" in repr(study.answer())
    assert "0 of the attacker's 9 tactics are dominated" in repr(study.dominated_table())
    assert "Several tactics share" in study.payoff_chart().title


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
        studies.Mechwarrior(**given)


def test_the_claims():
    all_out, *rest = claims = claims_of("mechwarrior")
    assert all(claim.verdict == Verdict.HOLDS and claim.rests_on for claim in claims)
    assert edge(GUARD, GUARD, "all-out") > 0 > edge(TROOPER, TROOPER, "all-out")
    assert all_out.flips  # only a gun makes it a trade
    figures = " ".join(figure for claim in rest for figure in claim.figures)
    assert "33.3% of fumbles drop it" in figures
    assert "28%, 36%, 45%, 55% and 64%" in figures  # WIL 4 fails against 13, 14 and so on
