"""Fights that are solved in pieces, or refused for their size."""

import pytest
from support import figures, reference

import melee
from melee.engine.choices import minimax as contest
from melee.engine.exact import state_spaces as boards
from melee.engine.memo import forget_everything

ROSTER = reference("necromunda")


@pytest.mark.parametrize("name", ["batches", "showdown", "kill-team-port"])
def test_solving_in_small_pieces_changes_nothing(name, monkeypatch):
    fight = (ROSTER["Ref Ganger"], ROSTER["Ref Maiden"], name, "finish")
    whole = melee.duel(*fight)
    forget_everything()
    for module, size in ((boards, "_CHUNK"), (contest, "_CHUNK"), (contest, "_THREADS")):
        monkeypatch.setattr(module, size, 500)
    pieces = melee.duel(*fight)
    assert figures(pieces) == pytest.approx(figures(whole), abs=1e-12)
    assert pieces.effort == pytest.approx(whole.effort)


@pytest.mark.parametrize(
    ("name", "attacks", "message"),
    [("showdown", 16, "one side to hold"), ("showdown", 8, "two sides to hold"), ("kill-team-port", 16, "positions")],
)
def test_too_many_hits_to_play_best_are_refused(name, attacks, message):
    queen = melee.load_fighters()["Escher Queen"].replace(A=attacks)
    with pytest.raises(melee.MeleeError, match=f"Too many.*{message}.*Roll fewer dice"):
        melee.duel(queen, queen, name)
