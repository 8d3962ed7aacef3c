"""The index of a site that has none of our pages. `test_site.py` has ours."""

from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from melee import report
from melee.publish import front
from melee.publish.body import Body
from melee.publish.links import Card


def shown(html, *tags):
    return new_code_cell(metadata={"tags": list(tags)}, outputs=[new_output("display_data", {"text/html": str(html)})])


def chart(name, *tags):
    return shown(f'<figure class="chart"><img src="data:," alt="{name}"></figure>', *tags)


def index(**pages):
    cards, texts = {}, {}
    for name, cells in pages.items():
        soup, file = Body(cells, []).soup, f"{name}.html"
        headline = soup.select_one(".headline")
        cards[file] = Card(f"{name}?", headline.text if headline else "", notebook=name.partition("_")[0])
        texts[file] = f"<main>{soup.decode()}</main>"
    return BeautifulSoup(front.index(cards, texts), "html.parser")


def test_it_opens_with_the_first_pages_answer_and_the_chart_that_is_tagged():
    answer = report.answer("<b>Axes</b> win. Mostly.", report.html('<a href="#Why">Why</a>'))
    soup = index(axes=[shown(answer.html), chart("first"), chart("chosen", "picture")], maces=[chart("a"), chart("b")])
    assert soup.select_one(".story strong").text == "<b>Axes</b> win."
    assert soup.select_one(".story .details a")["href"] == "axes.html#Why"
    assert [each["alt"] for each in soup.select("article img")] == ["chosen", "a"]
    assert "guideline" not in soup.main.text and "Necromunda" not in soup.main.text


def test_a_first_page_with_no_answer_is_only_listed():
    soup = index(sums=[chart("sums")])
    assert not soup.select(".story") and soup.select_one("article a")["href"] == "sums.html"


def test_a_cell_for_the_index_is_repeated_once_for_a_notebook_that_is_run_twice():
    soup = index(
        club_1=[new_markdown_cell("Tuesdays", metadata={"tags": ["index"]})], club_2=[shown("Fridays", "index")]
    )
    assert [each.text.strip() for each in soup.select("div.index")] == ["Tuesdays"]
