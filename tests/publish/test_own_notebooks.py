"""What designers put in notebooks of their own reaches the page, or gets a warning. One batch runs them all."""

import base64
import contextlib
import io
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from PIL import Image
from support import cli, page

from melee.publish import workspace


def code(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def text(source, *tags, **more):
    return new_markdown_cell(source, metadata={"tags": list(tags)}, **more)


def picture():
    file = io.BytesIO()
    Image.new("RGB", (3, 2)).save(file, "png")
    return file.getvalue()


PNG = base64.b64encode(picture()).decode()
NOTEBOOKS = {
    "beside": [
        code('other = ""', "parameters"),
        code("import helper", "checks"),
        code("print(helper.WORD, open('gang.csv').read(), open(other).read())"),
    ],
    "put-together": [code("name = 'gang'; print(open(f'{name}.csv').read())")],
    "media": [
        text("![Beside](my%20pic.png) ![Pasted](attachment:a.png)", attachments={"a.png": {"image/png": PNG}}),
        text(r"One face is $\frac{1}{6}$, and $\text{<b>} < 2$."),
        code(r"from IPython.display import Math; Math(r'\sqrt{2}')"),
        new_raw_cell("1 < 2"),
        new_raw_cell("<em>raw</em>", metadata={"raw_mimetype": "text/html"}),
        text("![Lost](lost.png) ![Far](https://example.org/far.png) [my gang](gang.csv) $\\nonsense{1}$"),
        code("from ipywidgets import interact\n@interact(n=3)\ndef show(n): print(n)"),
    ],
    "set-again": [code("n = 1\nm = 1", "parameters"), code("n = 5"), code("print(n, m)")],
    "stale": [code("n = 1", "parameters"), code("n = 7", "injected-parameters"), code("print(n)")],
    "stale-given": [code("n = 1\nm = 1", "parameters"), code("n = 7", "injected-parameters"), code("print(n, m)")],
    "keys": [code("d = {1: 0.5}", "parameters"), code("print(d[1])")],
    "expected": [code("1 / 0", "raises-exception"), code("print('went on')")],
    "blame": [code("1 / 0", "raises-exception"), code("{}['x']")],
    "exits": [code("print('half')"), code("import sys; sys.exit()"), code("print('the rest')")],
    "quits": [code("quit()"), code("print('the rest')")],
    "table": [code("import melee; a = melee.load_fighters()['Goliath Stimmer']; melee.compare(a, a, ['batches'])")],
    "guided": [
        text("# Is it <fair>?", "for:arbitrators", "game:space-hulk", "next:table", "next:absent"),
        code("from melee import report; report.answer('The edge is 3.')"),
        text(
            "## One\nA hedge, an edge, [the table](table.ipynb), [itself](guided.ipynb#Two) and [none](absent.ipynb)."
        ),
        text("## Two\n<section class='sheet'><h3>Crib</h3><p>Strike.</p></section>"),
        code("report.small_print(terms={'Edge': 'Wins less losses.'})"),
    ],
}
PARAMETERS = {
    "beside": 'other = "data/top.txt"',
    "set-again": "n = 3, m = 2",
    "stale-given": "m = 2",
    "keys": "d = {1 = 0.1}",
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    home = tmp_path_factory.mktemp("own")
    workspace.init(home)
    files = {
        "notebooks/gang.csv": "from beside",
        "notebooks/helper.py": "WORD = 'helper'",
        "data/top.txt": "from the top",
        "reports/plan.toml": "".join(
            f'[[run]]\nnotebook = "{name}"\nparameters = {{{PARAMETERS.get(name, "")}}}\n' for name in NOTEBOOKS
        ),
    }
    for name, content in files.items():
        (home / name).write_text(content, encoding="utf-8")
    (home / "notebooks" / "my pic.png").write_bytes(picture())
    for name, cells in NOTEBOOKS.items():
        nbformat.write(nbformat.v4.new_notebook(cells=cells), home / "notebooks" / f"{name}.ipynb")
    with contextlib.chdir(home):
        return home / "reports", cli("report").stderr


def shown(made, name):
    return page(made[0] / f"{name}.html").main.text.strip()


def parameters(made, name):
    rows = page(made[0] / f"{name}.html").select(".parameters tr:has(td)")
    return dict([cell.text for cell in row.select("td")] for row in rows)


def test_files_are_found_beside_a_notebook_and_from_where_the_command_is_typed(made):
    assert shown(made, "beside") == "helper from beside from the top"
    assert parameters(made, "beside") == {"other": "data/top.txt"}
    assert shown(made, "put-together") == "from beside"


def test_pictures_formulas_and_raw_cells_are_in_the_page(made):
    main = page(made[0] / "media.html").main
    assert {each["alt"]: each["src"] for each in main.select("img")} == dict.fromkeys(
        ["Beside", "Pasted"], f"data:image/png;base64,{PNG}"
    )
    assert [each.text for each in main.select("mfrac mn, msqrt, mtext")] == ["1", "6", "<b>", "2"]
    assert (main.pre.text, main.em.text) == ("1 < 2", "raw")
    assert not main.select("a, b")


@pytest.mark.parametrize(
    ("cell", "words"),
    [(6, "no picture called lost.png"), (6, "far.png"), (6, "won't have gang.csv"), (6, "nonsense{1},"), (7, "widget")],
)
def test_what_a_page_cannot_show_is_named_with_its_cell(made, cell, words):
    lines = made[1].splitlines()
    assert any(f"Warning: media.ipynb, cell {cell} " in line and words in line.partition("): ")[2] for line in lines)


def test_the_table_of_parameters_agrees_with_the_page(made):
    assert (shown(made, "set-again"), parameters(made, "set-again")) == ("5 2", {"n": "5 (set in cell 2)", "m": "2"})
    assert (shown(made, "stale"), parameters(made, "stale")) == ("7", {"n": "7 (set in cell 2)"})
    assert (shown(made, "stale-given"), parameters(made, "stale-given")) == ("1 2", {"n": "1", "m": "2"})
    assert "set-again.ipynb, cell 2 (n = 5): it sets n again" in made[1]
    assert "stale.ipynb, a cell tagged injected-parameters" in made[1]


def test_whole_numbers_stay_keys(made):
    assert shown(made, "keys") == "0.1"


def test_an_expected_error_is_shown_and_never_blamed(made):
    assert shown(made, "expected").split("\n\n") == ["ZeroDivisionError: division by zero", "went on"]
    assert "blame.ipynb, cell 2 ({}['x']): KeyError" in made[1]


def test_a_notebook_that_exits_early_gets_no_page(made):
    assert "exits.ipynb, cell 2 (import sys; sys.exit()): it stops the notebook" in made[1]
    assert "quits.ipynb, cell 1 (quit()): it stops the notebook" in made[1]
    assert "3 of 13 failed" in made[1]
    assert not (made[0] / "exits.html").exists()


def test_a_bare_table_of_odds_is_readable(made):
    assert [cell.text for cell in page(made[0] / "table.html").select("main td")][:2] == ["Batches", "77.3%"]


def test_tags_place_a_page_in_the_index_and_lead_on_from_it(made):
    entry = page(made[0] / "index.html").find("a", href="guided.html")
    assert [entry.find_previous(level).text for level in ("h2", "h3")] == ["For arbitrators", "Space Hulk"]
    assert entry.find_next("a", class_="term")["title"] == "Wins less losses."
    soup = page(made[0] / "guided.html")
    assert [link["href"] for link in soup.select(".onward a")] == ["table.html"]
    assert [link["href"] for link in soup.select(".contents a")][:2] == ["#One", "#Two"]
    pasted = [soup.find("meta", property=f"og:{name}")["content"] for name in ("title", "description")]
    assert pasted == ["Is it <fair>?", "The edge is 3."]


def visible_links(tab):
    links = tab.locator("a[href]:not([href^='#']):visible").all()
    return [link.get_attribute("href") for link in links]


def test_links_work_in_the_site_and_are_plain_words_in_a_page_sent_alone(made, browser, tmp_path):
    tab = browser.new_page(java_script_enabled=False)
    tab.goto((made[0] / "guided.html").as_uri())
    assert set(visible_links(tab)) == {"index.html", "table.html", "guided.html#Two"}
    tab.get_by_role("link", name="the table").click()
    assert tab.url.endswith("/table.html")

    shutil.copy(made[0] / "guided.html", tmp_path)
    tab.goto((tmp_path / "guided.html").as_uri())
    assert visible_links(tab) == []
    assert "an edge, the table, itself and none." in tab.inner_text("main")
    tab.close()


def test_a_term_opens_where_it_first_appears_and_a_sheet_prints_alone(made, browser):
    tab = browser.new_page()
    tab.goto((made[0] / "guided.html").as_uri())
    tab.locator("a.term").press("Enter")
    assert tab.inner_text(".headline") == "The edge (Wins less losses) is 3."
    tab.evaluate("window.print = () => 0")
    tab.get_by_role("button", name="Print this alone").click()
    tab.emulate_media(media="print")
    assert tab.inner_text("body").split() == ["Crib", "Strike."]
    tab.close()
