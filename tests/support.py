"""What several test files share."""

import json
from functools import cache
from pathlib import Path

import melee

ROOT = Path(__file__).parent.parent
REFERENCE = ROOT / "tests" / "reference"
FIELDS = (
    "attacker_wins",
    "defender_wins",
    "both_down",
    "both_standing",
    "edge",
    "attacker_hurt",
    "defender_hurt",
    "no_reply",
)


@cache
def reference(game):
    """The roster that a game's reference cases use."""
    return melee.load_fighters(game, REFERENCE / game)


def cases(game):
    return json.loads((REFERENCE / "cases" / f"{game}.json").read_text(encoding="utf-8"))


def figures(odds):
    return {field: getattr(odds, field) for field in FIELDS}
