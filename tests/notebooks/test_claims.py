"""The claims notebook. Each game's own claims are tested with that game."""

import pytest
from pages import Page

import melee
from melee import claims
from melee.findings.claims import Claim, Verdict


def page(monkeypatch, *made):
    monkeypatch.setattr(claims, "claims_of", lambda game: made)
    return Page("claims", games="space-hulk")


def test_the_headline_counts_the_verdicts(monkeypatch):
    made = [Claim("a", "b", "c", (), verdict) for verdict in (Verdict.FAILS, Verdict.FAILS, Verdict.HOLDS)]
    study = page(monkeypatch, *made)
    assert repr(study.answer()).startswith("By our own tests of 3 claims, 1 holds and 2 fail.")
    assert list(study.value("shares", "verdicts-chart").loc[0, ["holds", "fails"]]) == pytest.approx([1 / 3, 2 / 3])


def test_only_a_rule_of_ours_counts_as_our_reconstruction(monkeypatch):
    study = page(
        monkeypatch,
        Claim("a", "b", "c", (), Verdict.HOLDS, rests_on="Our guess at a rule.", given="Our thresholds."),
        Claim("a", "b", "c", (), Verdict.HOLDS, given="Our roster."),
        Claim("a", "b", "c", (), Verdict.HOLDS),
    )
    assert "reconstructed or assumed lies behind 1 of the verdicts" in repr(study.answer())
    ledger = study.value("ledger", "ledger")
    assert list(ledger["rests_on"]) == [
        "Our guess at a rule. Our thresholds.",
        "Our roster.",
        "",
    ]


def test_an_entry_has_every_figure_and_reading_as_text(monkeypatch):
    claim = Claim("a", "<b>", "c", ("One.", "Two."), Verdict.HOLDS, readings=(("Read so.", Verdict.FAILS),))
    html = page(monkeypatch, claim).entries().html
    assert "<li>Two.</li>" in html and "<li>Read so. Verdict: fails.</li>" in html
    assert "Another reading changes the verdict" in html and "<b>" not in html


def test_a_game_without_claims_is_refused_by_name():
    with pytest.raises(melee.MeleeError, match=r"games: .*space-hulk"):
        Page("claims", games="kill-team")
