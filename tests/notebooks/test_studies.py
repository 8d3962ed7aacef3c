"""Headlines and titles follow the figures: each test has parameters that reverse a conclusion."""

import nbformat
import pytest
from support import ROOT

from melee import studies
from melee.games import registry
from melee.present import words
from melee.publish.plan import choose


@pytest.mark.parametrize("game", list(registry.games())[1:])
def test_the_general_pages_serve_every_game(game):
    runs = choose([], ["charge", "matchup", "explorer", "guidelines"], {"game": game})
    assert runs[0].parameters["attacker"] == ""
    small = {"game": game, "attack_counts": [1, 2], "charge_bonuses": [0, 1]}
    assert "edge" in studies.Charge(**small).heatmaps().title


def test_rounding_never_hides_a_miss_or_makes_a_certainty():
    assert [words.chance(p) for p in (0, 1e-6, 0.047, 0.5, 0.9999, 1)] == [
        "0%",
        "<0.1%",
        "4.7%",
        "50%",
        ">99.9%",
        "100%",
    ]


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_are_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)
