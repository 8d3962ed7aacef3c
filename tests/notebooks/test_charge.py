"""The charge notebook. The expected odds are those of the reference cases."""

import base64

import pytest
from pages import Page
from support import REFERENCE, ROOT, chart_tables, cli, headline, page, reference, report

import melee
from melee import words

ROSTER = reference("necromunda")


def charge(attacker="Ref Stimmer", defender="Ref Stimmer", **parameters):
    return Page("charge", attacker=attacker, defender=defender, roster=ROSTER, **parameters)


def test_papermill_puts_changed_parameters_on_the_page(tmp_path):
    page = report(
        tmp_path,
        "charge",
        roster=REFERENCE / "necromunda",
        attacker="Ref Stimmer",
        defender="Ref Stimmer",
        rulesets="batches,opposed",
        attack_counts="2..3",
        ws_values="2+,3+",
        charge_bonuses="1",
    )
    assert "Under Batches, the charger wins 77% of the time and loses 19%" in page.select_one(".headline").text
    outcomes, by_attacks, *_ = chart_tables(page)
    assert list(outcomes["edge"]) == pytest.approx([0.582, 0.178], abs=5e-4)
    assert list(by_attacks["both.A"]) == [2, 3, 2, 3]
    assert "-p attack_counts=2,3" in page.footer.text.replace('"', "")
    assert str(REFERENCE) not in str(page)


def test_the_answer_turns_with_the_fighters():
    assert "mostly yes" in repr(charge().answer())
    assert "mostly not" in repr(charge(attacker="Ref Juve").answer())


def test_the_headline_gives_who_how_long_and_the_spread_over_the_roster():
    wins = [melee.duel(each, each, "batches", 2).attacker_wins for each in ROSTER.values()]
    said = headline(charge("Ref Juve", "Ref Ganger", rulesets="batches", exchanges=2))
    assert "Ref Juve charges Ref Ganger, 2 exchanges" in said
    assert f"from {words.chance(min(wins))} to {words.chance(max(wins))}." in said


def test_the_figures_for_a_role_say_for_how_long_and_give_the_chance_to_lose():
    """The release's page said only "34% among novices"."""
    title = Page("charge", rulesets="necromunda-2023").by_role().title
    assert "one exchange, the charger wins 34% and loses 13% among novices" in title


def test_one_more_attack_is_shown_for_a_typical_fighter_too():
    page = charge(rulesets="necromunda-2023")
    text, typical = repr(page.steps()), page.value("typical", after="steps")
    edges = sorted(melee.duel(each, each).edge for each in ROSTER.values())
    assert melee.duel(typical, typical).edge == pytest.approx(edges[len(edges) // 2])
    more = melee.duel(typical.replace(A=typical.A + 1), typical).edge
    assert f"{typical.name} from {words.edge(edges[len(edges) // 2])} to {words.edge(more)}" in text
    assert "the edge of Ref Stimmer from" in text


def test_the_line_in_the_title_is_not_hidden_under_its_twin():
    """Between equals, the charger strikes first under both rules."""
    chart = charge(rulesets="necromunda-2023,initiative").edge_chart()
    under, over = chart.figure.axes[0].lines[:2]
    assert list(under.get_ydata()) == pytest.approx(list(over.get_ydata()))
    assert under.get_linewidth() > over.get_linewidth()


def test_a_chart_title_turns_with_the_ruleset():
    assert "rises" in charge(rulesets="necromunda-2023").edge_chart().title
    assert "falls" in charge(rulesets="opposed").edge_chart().title


def test_what_is_not_modelled_is_said_beside_the_answer():
    odd = ROSTER["Ref Stimmer"].replace(skills="Moonwalk")
    assert "Not modelled: Moonwalk" in repr(charge(attacker=odd).answer())


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"attacker": "Ref Stimer"}, 'attacker: .* Did you mean "Ref Stimmer"'),
        ({"rulesets": ["batchs"]}, 'rulesets: .* Did you mean "batches"'),
        ({"rulesets": ["batches (first=plain)"]}, '"first_batch"'),
        ({"ws_values": [1]}, r"ws_values: .*2\+ to 6\+"),
        ({"charge_bonuses": [-1]}, "charge_bonuses: .*0 to 10"),
        ({"exchanges": 0}, "exchanges: .*1 to 100"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(given, message):
    with pytest.raises(melee.MeleeError, match=message):
        charge(**given)


def test_a_designers_copy_with_another_sweep_and_another_chart(tmp_path):
    text = (ROOT / "notebooks" / "charge.ipynb").read_text(encoding="utf-8")
    for old, new in {
        r"{\"both.A\": attacks}": r"{\"defender.T\": [4, 7]}",
        "sns.lineplot(": "sns.scatterplot(",
    }.items():
        assert old in text
        text = text.replace(old, new, 1)
    text = text.replace("markers=True, errorbar=None", "markers=True, s=80", 1)
    (tmp_path / "tough.ipynb").write_text(text, encoding="utf-8")
    given = ["rulesets=batches", "attack_counts=1", "ws_values=3", "charge_bonuses=1"]
    result = cli("report", tmp_path / "tough.ipynb", *(f"-p{each}" for each in given), "--out", tmp_path)
    assert result.exit_code == 0, result.stderr

    made, stimmer = page(tmp_path / "tough.html"), melee.load_fighters()["Goliath Stimmer"]
    edges = [melee.duel(stimmer, stimmer.replace(T=toughness), "batches").edge for toughness in (4, 7)]
    assert list(chart_tables(made)[1]["edge"]) == pytest.approx(edges)
    chart = made.select("figure.chart img")[1]
    assert f"with the defender's T at 4 to {words.edge(edges[1])} at 7" in chart["alt"]
    assert b"PathCollection" in base64.b64decode(chart["src"].partition(",")[2])
