"""What `melee.report`, `melee.plots` and `melee.words` give any notebook."""

import base64
import io
import json
import pickle
import re
import warnings

import matplotlib as mpl
import pandas as pd
import pytest
import seaborn as sns
from bs4 import BeautifulSoup
from matplotlib.colors import to_hex
from PIL import Image
from support import REFERENCE, cli, few, reference

import melee
from melee import plots, report, words
from melee.present import style

JUVE, GANGER, STIMMER, HEADSMAN = few()
TWO = ["batches", "opposed"]
HOSTILE = "<b>$x$ | [url] `y` @everyone"


@pytest.fixture(autouse=True)
def settings_put_back():
    with mpl.rc_context():
        yield


def soup(block):
    return BeautifulSoup(block._repr_html_(), "html.parser")


def picture(chart):
    return base64.b64decode(soup(chart).img["src"].partition(",")[2]).decode()


def texts(chart):
    return re.findall(r"<text[^>]*>([^<]*)</text>", picture(chart))


def swept():
    return melee.sweep(STIMMER, STIMMER, TWO, vary={"attacker.A": [1, 2, 3]})


def line_chart(**more):
    return sns.lineplot(swept(), x="attacker.A", y="edge", hue="ruleset", **more)


def test_a_plain_seaborn_chart_gets_titles_colours_and_percentages():
    ax = line_chart()
    chart = report.figure(ax, "A finding", "What it shows.", data=swept())
    assert {"A finding", "Batches", "Opposed roll", "The attacker's Attacks", "1", "2", "3"} <= set(texts(chart))
    assert any(text.endswith("0%") for text in texts(chart))
    assert [to_hex(line.get_color()) for line in ax.lines[:2]] == [melee.ruleset(each).colour.lower() for each in TWO]
    assert soup(chart).img["alt"] == "A finding. What it shows."
    assert [link.text for link in soup(chart).select("a[download]")] == ["PNG", "SVG", "CSV"]


def test_what_the_designer_chose_stays():
    ax = line_chart(palette=["red", "green"])
    ax.set_ylabel("My label")
    first = texts(report.figure(ax, "First", data=swept()))
    assert "My label" in first and any(text.endswith("0%") for text in first)
    assert to_hex(ax.lines[0].get_color()) == "#ff0000"

    ax.set_xlabel("Edited later")
    again = texts(report.figure(ax, "Second", data=swept()))
    assert {"Edited later", "Second", "Batches"} <= set(again) and "First" not in again


def test_a_chart_is_the_same_under_any_matplotlibrc():
    def drawn():
        report.house_style()
        return picture(report.figure(line_chart(), "A finding", data=swept()))

    usual = drawn()
    mpl.rcParams.update({"figure.autolayout": True, "font.size": 20, "savefig.bbox": "tight", "axes.facecolor": "k"})
    assert drawn() == usual


def test_text_is_11_pixels_on_a_phone():
    ax = plots.outcomes(melee.compare(STIMMER, JUVE, TWO))
    ax.text(0, 0, "tiny", size=4)
    svg = picture(report.figure(ax, "A finding"))
    width, sizes = re.search(r'width="([\d.]+)pt"', svg)[1], re.findall(r"font(?:-size)?: [^;\"]*?([\d.]+)px", svg)
    assert min(map(float, sizes)) * 366 / float(width) >= 11


def test_a_chinese_name_is_drawn_where_there_is_a_font():
    if len(style.settings()["font.family"]) == 1:
        pytest.skip("This machine has no Chinese font.")
    figure = report.figure(plots.axes(), "关羽 wins").figure
    with warnings.catch_warnings(), mpl.rc_context(style.settings()):
        warnings.simplefilter("error")
        figure.canvas.draw()


def test_a_table_of_odds_is_readable():
    """The Stimmer mirror's edges are those of the reference cases."""
    odds = melee.compare(STIMMER, STIMMER, TWO)
    rows = [
        [cell.text for cell in row.select("th, td")] for row in soup(report.table(odds, "", ["ruleset", "edge"]))("tr")
    ]
    assert rows == [["Rule", "Attacker's edge"], ["Batches", "58.2%"], ["Opposed roll", "17.8%"]]


def test_a_changed_option_is_in_the_rules_title():
    assert "Batches (charge_bonus=3)" in repr(
        report.table(melee.compare(JUVE, JUVE, melee.ruleset("batches", charge_bonus=3)))
    )


def test_an_estimate_is_marked_wherever_it_is_shown():
    odds = pd.DataFrame(
        {"ruleset": TWO, "edge": [0.25, 0.5], "exact": [True, False], "estimate": ["", "From 9 fights."]}
    )
    table = report.table(odds)
    assert [cell.text for cell in soup(table).select("td.figure")] == ["25.0%", "≈50.0%"]
    assert "Opposed roll: From 9 fights." in repr(table)
    assert "≈50.0%" in table.text("discord") and "estimates" in table.text("markdown")
    assert "estimates" in " ".join(texts(report.figure(plots.bars(odds, "edge"), "A finding", data=odds)))
    assert "estimates" in repr(report.answer("Yes.", about=odds))
    assert "estimates" in repr(report.grid(odds.pivot_table("edge", "ruleset"), "A finding", data=odds))


def test_a_grid_is_a_real_table():
    values = pd.DataFrame([[-1, 0], [0.5, None]], pd.Index(["a", "b"], name="Row"), pd.Index([1, 2], name="Column"))
    made = soup(report.grid(values, "A finding"))
    assert [each.text for each in made.select("th[scope=row]")] == ["a", "b"]
    assert [each.text for each in made.select("th[scope=col]")] == ["1", "2"]
    assert [each.text for each in made.select("tbody td")] == ["−100", "0", "50", ""]
    assert plots.DEFENDER_BLUE.lower() in made.select_one("tbody td")["style"]


def test_a_stat_is_named_and_typed_as_its_game_does():
    odds = melee.sweep(JUVE, JUVE, "batches", vary={"both.WS": [4, 3]})
    assert report.trend(odds, "both.WS", "edge", about=JUVE).endswith("at 4+")
    assert "Both fighters' WS 3+ 4+" in repr(
        report.grid(odds.pivot_table("edge", "ruleset", "both.WS"), "", about=JUVE)
    )


def test_a_table_to_post():
    table = report.table(pd.DataFrame({"ruleset": ["batches"], "edge": [0.5]}), "Mine")
    assert table.text("markdown") == "**Mine**\n\n| Rule | Attacker's edge |\n| :-- | --: |\n| Batches | 50.0% |"
    assert "[tr][td]Batches[/td][td]50.0%[/td][/tr]" in table.text("bbcode")
    assert table.text("discord") == "```\nMine\n\n         Attacker's\nRule           edge\nBatches       50.0%\n```"
    with pytest.raises(melee.MeleeError, match='"bbcode"'):
        table.text("bbcod")


def test_a_big_table_is_posted_in_narrow_parts_with_every_figure():
    odds = melee.sweep(JUVE, JUVE, TWO, vary={"attacker.A": range(1, 9), "defender.T": [3, 4]})
    text = report.table(odds).text("discord")
    assert max(map(len, text.splitlines())) <= 56
    assert max(map(len, re.findall("```.*?```", text, re.DOTALL))) <= 2000
    assert text.count("%") == 8 * len(odds)


def test_a_users_text_stays_text():
    table = report.table(pd.DataFrame({"name": [HOSTILE]}), HOSTILE)
    assert soup(table).td.text == HOSTILE and not soup(table).b
    assert r"\<b\>\$x\$ \| \[url\] \`y\`" in table.text("markdown")
    assert "[url]" not in table.text("bbcode")
    assert table.text("discord").count("`") == 6
    assert not soup(report.grid(pd.DataFrame({HOSTILE: [HOSTILE]}, [HOSTILE]), HOSTILE, HOSTILE)).b


@pytest.mark.parametrize("command", [["duel"], ["sweep", "--vary", "attacker.A=2..3"]])
def test_the_commands_print_a_table_to_post(command):
    fight = ["Ref Stimmer", "Ref Stimmer", "--data", REFERENCE / "necromunda", "--rules", "batches"]
    assert re.search(r"\| Batches .*\| 58\.2% \|", cli(*command, *fight, "--format", "markdown").stdout)


def test_the_small_print_follows_whatever_was_solved():
    odd = STIMMER.replace(skills="Moonwalk")
    for solved in (
        melee.duel(odd, odd, "batches"),
        melee.compare(odd, odd, "batches"),
        melee.sweep(odd, odd, "batches"),
    ):
        text = repr(report.small_print(solved))
        assert "left out of the figures: Moonwalk." in text
        assert "Batches, by" in text and "the first listed takes the odd die" in text


def test_a_sweeps_caveats_are_shown():
    stealer = next(each for each in reference("space-hulk").values() if "stealer" in each.name)
    odds = melee.sweep(stealer, stealer, "space-hulk-xt", vary={"attacker.rank": range(5)})
    said = odds.attrs["caveats"][-1]
    assert "ladder" in said
    assert said in repr(report.table(odds)) and said in repr(report.small_print(odds))


def test_words_never_make_a_difference_of_nothing():
    assert words.span([-0.791, -0.789], words.edge) == "always −79%"
    assert words.span([0.3, 0.1]) == "from 10% to 30%"
    assert words.change({"at 1": 0.501, "at 2": 0.499}) == "is 50% at 1, and the same at 2"
    assert words.change({"at 1": 0.3, "at 2": 0.5, "at 3": 0.2}).endswith("to 20% at 3, with a peak of 50% at 2")
    assert [words.points(1.39), words.gain(0.139), words.gain(-0.003), words.gain(1e-5)] == [
        "139 points",
        "+14",
        "−0.3",
        "0",
    ]


def test_rounding_never_makes_a_certainty():
    chances = {0: "0%", 1e-6: "<0.1%", 0.047: "4.7%", 0.5: "50%", 0.9999: ">99.9%", 1: "100%"}
    assert {chance: words.chance(chance) for chance in chances} == chances


@pytest.mark.parametrize(
    "work",
    [
        lambda odds: odds[odds["edge"] > -2].sort_values("edge").assign(more=1).reset_index(drop=True),
        lambda odds: odds.pivot_table("edge", "ruleset", "both.WS"),
        lambda odds: odds.groupby(["ruleset", "both.WS"], as_index=False)["edge"].mean(),
        lambda odds: odds.melt(["ruleset", "both.WS"], ["edge"]),
        lambda odds: pd.concat([odds, odds]),
    ],
)
def test_a_table_carries_its_rulesets_and_fighters_through_pandas(work):
    odd, rules = JUVE.replace(skills="Moonwalk"), melee.ruleset("batches", charge_bonus=3)
    odds = melee.sweep(odd, odd, rules, vary={"both.WS": [4, 3]})
    assert work(odds).attrs["rulesets"] is odds.attrs["rulesets"]
    said = repr(report.grid(work(odds), "") if work(odds).index.name else report.table(work(odds)))
    assert all(text in said for text in ("Batches (charge_bonus=3)", "3+", "Not modelled: Moonwalk"))


def test_a_table_that_carries_a_house_rule_can_still_be_stored():
    melee.steps.house_rule("mine")(lambda bout: melee.steps.attack(melee.steps.pool(bout, melee.steps.ATTACKER)))
    odds = melee.compare(JUVE, JUVE, "mine")
    assert pickle.loads(pickle.dumps(odds)).attrs == json.loads(json.dumps(odds.attrs)) == odds.attrs


def test_stats_are_as_a_player_writes_them_and_a_tie_is_a_tie():
    odds = melee.sweep(JUVE, JUVE, "batches", vary={"defender.save": ["4+", "-"], "attacker.WS": [2, 3]})
    assert report.trend(odds, "defender.save", "edge").endswith("at none")
    axes = ["defender.save", "attacker.WS"]
    assert report.where(odds[2:], axes) == "with the defender's save at none and the attacker's WS at 2+ or 3+"
    assert report.where(odds[1:], axes).startswith("in 3 cases, such as with the defender's save at 4+ and")


@pytest.mark.parametrize("draw", [sns.lineplot, sns.barplot])
def test_averaged_odds_stay_percentages_under_another_label(draw):
    odds = melee.sweep(JUVE, STIMMER, TWO, vary={"attacker.A": [1, 2], "defender.T": [3, 4]})
    for y, as_percent in (("attacker_wins", True), ("defender_damage_taken", False)):
        ax = draw(odds, x="attacker.A", y=y, hue="ruleset", errorbar=None, ax=plots.axes())
        ax.set_ylabel("Mine")
        assert any(text.endswith("%") for text in texts(report.figure(ax, "A finding", data=odds))) == as_percent


def test_lines_that_coincide_can_all_be_seen():
    report.house_style()
    ax = plots.axes()
    lines = [ax.plot([1, 2, 3], heights)[0] for heights in ([1, 2, 3], [3, 1, 0], [1, 2, 3], [1, 2, 3])]
    report.figure(ax, "A finding")
    under, apart, between, over = (line.get_linewidth() for line in lines)
    assert under > between > over == apart


def test_a_chart_saves_as_it_is_shown_and_only_over_its_own_kind(tmp_path):
    ax = line_chart(ax=plots.axes())
    chart, file, own = report.figure(ax, "A finding", data=swept()), tmp_path / "x.png", io.BytesIO()
    ax.figure.savefig(own)
    assert "A finding" in [text.get_text() for text in ax.figure.texts]
    grid = report.grid(swept().pivot_table("edge", "ruleset", "attacker.A"), HOSTILE)
    grid.save(file)
    assert {"Batches", "58"} <= {text.get_text() for text in grid.chart().figure.axes[0].texts}
    chart.save(file)
    assert Image.open(file).size == Image.open(own).size
    file.write_bytes(own.getvalue())
    with pytest.raises(melee.MeleeError, match="may hold your own work"):
        chart.save(file)
    with pytest.raises(melee.MeleeError, match=r'"x\.png"'):
        chart.save(tmp_path / "x.jpg")


@pytest.mark.parametrize("vary", [[], ["attacker.A=1..2"], ["attacker.A=1..2", "defender.save=4+,-"]])
def test_a_command_writes_a_chart(vary, tmp_path):
    flags = [word for each in vary for word in ("--vary", each)]
    command = ["sweep" if vary else "duel", "Orlock Gunner", "Orlock Gunner", "--rules", "batches", *flags, "--out"]
    assert cli(*command, tmp_path / "x.png").exit_code == 0 and Image.open(tmp_path / "x.png").width == 828
    (tmp_path / "photo.png").write_bytes(b"mine")
    assert "is there already" in cli(*command, tmp_path / "photo.png").stderr


def test_a_histogram_has_a_bar_for_each_amount_and_a_line_at_the_mean():
    ax = plots.histogram(pd.Series([0.5, 0.25, 0.25]).rename_axis("damage"))
    assert [bar.get_height() for bar in ax.patches] == [0.5, 0.25, 0.25] and ax.lines[0].get_xdata()[0] == 0.75
    taken = melee.duel(STIMMER.replace(skills="Moonwalk"), JUVE).damage_taken("defender")
    assert "Moonwalk" in " ".join(texts(report.figure(plots.histogram(taken), "A finding", data=taken)))


def test_a_told_fight_on_a_page_names_its_rule_by_title():
    assert soup(melee.narrate(JUVE, JUVE, "opposed")).strong.text.endswith("one exchange, under Opposed roll")


def test_joined_tables_keep_their_options_and_what_is_not_modelled():
    odd, more = JUVE.replace(skills="Moonwalk"), melee.ruleset("batches", charge_bonus=3)
    both = report.joined([melee.compare(JUVE, JUVE, "batches"), melee.compare(odd, odd, more)])
    grid = report.grid(both.pivot_table("edge", "ruleset"), "")
    assert [each.text for each in soup(grid).select("th[scope=row]")] == ["Batches", "Batches (charge_bonus=3)"]
    assert "Moonwalk" in repr(grid) and "Moonwalk" in repr(report.answer("Yes.", data=both))
    taken = report.joined(melee.duel(JUVE, JUVE, rule).damage_taken("defender") for rule in TWO)
    assert taken.groupby("ruleset")["chance"].sum().to_dict() == pytest.approx(dict.fromkeys(TWO, 1))


def test_dollar_signs_in_a_name_are_no_mathematics_outside_the_house_style():
    names = pd.DataFrame({"name": ["$5 & 10% #1_{x}$"], "edge": [0.5]})
    assert "$5 &amp; 10% #1_{x}$" in texts(report.figure(plots.bars(names, "edge", "name"), "A finding"))


def test_distances_in_a_row_are_a_range():
    assert [words.inches(each) for each in ([5], [7, 5, 6], [1, 2, 4])] == ['5"', '5" to 7"', '1" to 2" or 4"']


def test_bars_name_a_stat_as_a_player_writes_it():
    odds = melee.sweep(JUVE, JUVE, "batches", vary={"defender.save": ["4+", "-"]})
    assert [each.get_text() for each in plots.bars(odds, "edge", "defender.save").get_yticklabels()] == ["4+", "none"]
