"""The pages distance, outnumbered, gangs and credits, with fighters that are not their defaults."""

import nbformat
import pytest
from support import ROOT, few, write_roster

import melee
from melee import words

ROSTER = melee.load_fighters("necromunda")


def answer(name, **parameters):
    """Run a notebook's cells in this process, and give its answer."""
    names = {"display": lambda _: None}
    for cell in nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source.replace("report.answer(", "shown = report.answer("), names)
            if "parameters" in cell.metadata.get("tags", ()):
                names |= parameters
    return names["shown"]._repr_html_()


def test_distance_with_a_fearsome_enemy_and_an_unarmed_charger():
    a, b = ROSTER["Orlock Greenhorn"], ROSTER["Corpse Grinder Skinner"]
    shown = answer("distance", attacker=a.name, defender=b.name, rulesets=["batches"], distances=[4, 9])
    assert f"edge of {words.edge(melee.duel(a, b, 'batches', 'finish').edge)} if it arrives" in shown
    assert "Fearsome" not in shown.rpartition("</details>")[2]


def test_outnumbered_with_no_costs_and_no_unwieldy_weapon(tmp_path):
    juve, ganger = few()[:2]
    roster = str(write_roster(tmp_path / "mine.csv", [juve, ganger]))
    shown = answer("outnumbered", roster=roster, champion=ganger.name, mobs=juve.name, rulesets=["opposed"])
    falls = (melee.brawl([juve] * size, [ganger], "opposed", "finish").defenders_lost for size in (1, 2, 3, 4))
    assert f"it takes {next(size for size, p in enumerate(falls, 1) if p > 0.5)} × Ref Juve" in shown


def test_gangs_from_two_files(tmp_path):
    mine, theirs = (str(write_roster(tmp_path / f"{at}.csv", [few()[at]])) for at in (1, 0))
    shown = answer("gangs", roster=mine, enemy_roster=theirs, rulesets=["batches"], exchanges=1)
    assert (
        f"Ref Ganger at Ref Juve, with an edge of {words.edge(melee.duel(few()[1], few()[0], 'batches').edge)}" in shown
    )


@pytest.mark.parametrize(("budget", "kit"), [(0, "Nothing"), (10, "Axe")])
def test_credits_names_the_best_buy_and_what_is_not_priced(budget, kit):
    shown = answer(
        "credits", budget=budget, allowed="Axe", priced="Axe, Maul", enemies="Orlock Gunner", rulesets="batches"
    )
    assert f"is: {kit}." in shown and "are not priced in" in shown
