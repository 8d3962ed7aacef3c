"""The pages distance, outnumbered, gangs and credits, and these with the other general pages for other games."""

import re
from itertools import permutations

import pytest
from pages import Page
from support import cli, few, headline, write_roster

import melee
from melee import words
from melee.publish.plan import choose

ROSTER = melee.load_fighters("necromunda")
TODAY = "necromunda-2023"


def test_distance_gives_the_sure_distance_whatever_gaps_are_charted():
    """M 4 and a D3 cover 5" to 7". Between equals, declaring is best while it arrives more often than not."""
    said = headline(Page("distance", rulesets=TODAY, distances=[2, 9]))
    assert 'sure to arrive from 5", and out of reach beyond 7"' in said and 'From 1" to 6", declaring' in said


def test_distance_with_a_fearsome_enemy_and_an_unarmed_charger():
    a, b = ROSTER["Orlock Greenhorn"], ROSTER["Corpse Grinder Skinner"]
    page = Page("distance", attacker=a.name, defender=b.name, rulesets=["batches"], distances=[4, 9])
    assert f"edge is {words.edge(melee.duel(a, b, 'batches', 'finish').edge)} if it arrives" in headline(page)
    assert "never sure to arrive" in headline(page)
    assert "what Fearsome is worth" in page.text() and "by striking from" not in page.text()


def test_distance_tries_the_skill_that_stops_a_charge_in_this_game():
    text = for_game("distance", "necromunda-2026").text()
    assert "what Terrifying is worth" in text and "Fearsome is worth" not in text and "Versatile weapon" not in text


def test_outnumbered_gives_the_spread_over_the_roster():
    """The release's page gave only the Little Sister's 56%."""
    said = headline(Page("outnumbered", rulesets=TODAY, mobs="Escher Little Sister"))
    assert "to the finish, it takes 4 × Escher Little Sister" in said and "(56%)" in said
    assert "each novice of the roster in place of Escher Little Sister, that chance is from 5.7% to 71%" in said


def test_outnumbered_with_no_costs_and_no_unwieldy_weapon(tmp_path):
    juve, ganger = few()[:2]
    roster = str(write_roster(tmp_path / "mine.csv", [juve, ganger]))
    page = Page("outnumbered", roster=roster, champion=ganger.name, mobs=juve.name, rulesets=["opposed"], queue=6)
    falls = (melee.brawl([juve] * size, [ganger], "opposed", "finish").defenders_lost for size in (1, 2, 3, 4))
    assert f"it takes {next(size for size, p in enumerate(falls, 1) if p > 0.5)} × Ref Juve" in headline(page)
    assert "have no cost" in page.text() and "Sweeping blows Willem" not in page.text()

    queued = [melee.brawl([juve] * size, [ganger], "opposed", queue=True).defenders_lost for size in range(1, 7)]
    assert list(page.queue().data["defenders_lost"]) == pytest.approx(queued)


def test_outnumbered_says_where_a_brawls_short_sight_changes_the_odds(folder):
    pupil, master = (melee.load_fighters("stances")[name] for name in ("Pupil", "Master"))
    duel = melee.duel(pupil, master, exchanges="finish")
    said = headline(for_game("outnumbered", "stances"))
    assert f"{words.chance(duel.attacker_wins + duel.both_down)} with best play to the finish" in said
    assert "With each" not in said


def test_gangs_from_two_files_has_the_best_plan_in_its_headline(tmp_path):
    mine, theirs = few()[::2], few()[1::2]
    files = [str(write_roster(tmp_path / f"{at}.csv", gang)) for at, gang in enumerate((mine, theirs))]
    said = headline(Page("gangs", roster=files[0], enemy_roster=files[1], rulesets=["batches"], exchanges=1))
    plans = [[melee.duel(*pair, "batches") for pair in zip(mine, order, strict=True)] for order in permutations(theirs)]
    for odds in max(plans, key=lambda plan: sum(each.edge for each in plan)):
        assert f"{odds.attacker.name} at {odds.defender.name} ({words.edge(odds.edge)})" in said
    assert "one exchange" in said


def test_each_figure_in_the_title_of_the_gangs_chart_is_on_a_bar():
    chart = Page("gangs", rulesets=[TODAY, "opposed"], exchanges=1).by_rule()
    figures = re.findall(r"\((.*?)\)", chart.title)
    assert len(figures) == 2 and set(figures) <= {text.get_text() for text in chart.figure.axes[0].texts}


def credits(**given):
    return Page("credits", **{"enemies": "Orlock Gunner", "rulesets": "batches", "allowed": "Maul"} | given)


def test_credits_says_that_it_starts_from_a_stripped_fighter():
    """The release's page gave the first figure, and not the second."""
    said = headline(credits(budget=0, enemies=["Orlock Gunner", "Goliath Forge Tyrant"], rulesets=TODAY))
    assert "stripped of its kit and given nothing, has an average edge of −37%" in said
    assert "Its usual kit, with no budget, gives +35%" in said


def test_the_best_buy_is_the_best_of_all_that_the_page_prices():
    """An Axe adds 1 to Strength, where a Maul only makes the save of a one-Wound enemy better."""
    assert "10 credits is nothing," in headline(credits(budget=10))
    page = credits(budget=10, priced="Axe")
    assert "Of 2 items, the best buy for up to 10 credits is Axe," in headline(page)
    assert "are not priced in" in repr(page.answer())


def test_credits_compares_the_rule_that_we_recommend_and_tells_two_of_one_name_apart():
    (run,) = choose([], ["credits"], {})
    assert "two-at-a-time" in run.notebook.defaults["rulesets"]
    page = credits(budget=10, rulesets=["batches", "batches (charge_bonus=3)"])
    assert "Batches (charge_bonus=3)" in repr(page.best_by_rule())


def for_game(name, game):
    """The page, with the parameters that `melee report NAME -p game=GAME` gives it."""
    (run,) = choose([], [name], {"game": game})
    return Page(name, **run.given)


@pytest.mark.parametrize(
    ("name", "game"),
    [
        *((name, "warband") for name in ("charge", "matchup", "sweep", "start-here", "credits")),
        *((name, game) for name in ("distance", "outnumbered", "gangs") for game in ("warband", "kill-team")),
    ],
)
def test_a_page_needs_no_parameter_but_its_game(name, game, folder):
    page = for_game(name, game)
    assert f"Under {melee.ruleset(game).title}" in headline(page)
    assert any(fighter in headline(page) for fighter in melee.load_fighters(game))
    assert not re.search(r"\bnan\b|Goliath|Willem|Stub gun", page.text())


@pytest.mark.parametrize(
    ("name", "line"), [("distance", "approach=lambda fighter: 2 * fighter.M"), ("credits", "cost: int = steps.number")]
)
def test_a_game_that_lacks_a_declaration_is_shown_the_line_to_add(name, line, folder):
    result = cli("report", name, "-p", "game=hit-pool")
    assert result.exit_code != 0 and line in result.stderr
