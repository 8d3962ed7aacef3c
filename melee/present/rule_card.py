"""How to play a ruleset, on one sheet, with a worked example."""

import dataclasses
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from textwrap import fill

from melee.ask import fights
from melee.ask.duel import narrate, past_a_limit
from melee.ask.odds import AS_TYPED, Story
from melee.design.measures import trials
from melee.engine import MeleeError
from melee.model import output, registry
from melee.model.ingredient import filled
from melee.model.options import Policy
from melee.model.profiles import Fighter, Profile
from melee.model.ruleset import Ruleset
from melee.model.setting_up import not_modelled
from melee.model.wording import described
from melee.rosters.load import load_fighters

# Choosing a short told fight that shows a rule at work.


MOST_LINES = 20
_SEEDS = range(1, 25)


def plain_fighters(rules: Ruleset) -> list[Fighter]:
    """The two of the game's roster who are best for learning: armed regulars with few special rules."""

    def unfitness(fighter: Fighter) -> tuple[bool, bool, int, int]:
        left_out = bool(not_modelled(rules, fighter))
        return left_out, fighter.role != "regular", -len(fighter.in_hand), len(fighter.names)

    ranked = sorted(load_fighters(rules.game.name).values(), key=unfitness)
    return list(islice((each for each in ranked if not past_a_limit(each)), 2)) or ranked


def example(rules: Ruleset, attacker: Fighter, defender: Fighter) -> Story:
    """Of some seeds, the exchange that tells the most kinds of thing and still fits on a card."""

    def merit(story: Story) -> tuple[int, int, int]:
        kinds = {(line.who, line.text.partition(" (")[0]) for line in story.lines}
        return -max(len(story.lines), MOST_LINES), len(kinds), -len(story.lines)

    return max((narrate(attacker, defender, rules, seed=seed) for seed in _SEEDS), key=merit)


def _left_out(rules: Ruleset) -> list[str]:
    """What a rule says that it leaves out, and what acts only on a reaction that it lacks."""
    tried = [having for name, having, _ in trials(rules.game) if name in rules.game.on_a_reaction]
    idle = fights.not_modelled(rules, *tried) if tried else ()
    return list(
        dict.fromkeys([*rules.now(rules.leaves_out), *(name for name in idle if name in rules.game.on_a_reaction)])
    )


# A ruleset as a card to play from: its steps, what happens to traits, and a worked example.


_WIDTH = 88
_NOT_AS_USUAL = ("No effect", "Reworked", "Left out")
_NOT_STATS = ("name", "role", "weapon", "weapons", "cost")
_STYLE = """
.rule-card{border:1px solid #767676;border-top-width:6px;border-radius:6px;padding:.6em 1em;margin:1em 0;
  line-height:1.35;overflow-wrap:anywhere}
.rule-card p{margin:.3em 0}
.rule-card .card-title{font-size:1.4em;margin:.2em 0}
.rule-card .card-heading{font-weight:700;margin-top:.8em;border-bottom:1px solid #bbb;break-after:avoid}
.rule-card .card-columns{columns:22em 2;column-gap:2em}
.rule-card ol,.rule-card ul{margin:.3em 0;padding-left:2em}
.rule-card ul{list-style:none;padding-left:0}
.rule-card li{margin:.2em 0;break-inside:avoid}
.rule-card .card-told li{margin:0}
.rule-card .card-told .card-roll{margin-left:1.2em}
.rule-card kbd{font:inherit;border:1px solid #767676;border-radius:3px;padding:0 .3em;box-shadow:none}
@media print{.rule-card{font-size:8.5pt;line-height:1.25;margin:0;break-before:page;break-after:page}}
"""


@dataclass(frozen=True, repr=False)
class RuleCard:
    """It draws itself in Jupyter and on a page. `str` gives it as plain text."""

    ruleset: Ruleset
    steps: tuple[str, ...]
    """The rule's own, and then those that its game's rulesets share."""
    traits: Mapping[str, str]
    notes: tuple[str, ...]
    """What the steps don't say."""
    example: Story | None

    @property
    def title(self) -> str:
        rules = self.ruleset
        return f"{rules.title} ({rules.settings})" if rules.changed else rules.title

    @property
    def glossary(self) -> dict[str, str]:
        """What the traits and skills of the example's fighters do, where the rest of the card doesn't say."""
        usual, fighters = self.ruleset.game.glossary, self.example.fighters if self.example else ()
        own = {name: text for names, text in self.traits.items() for name in names.split(", ")}
        held = [name for fighter in fighters for name in fighter.names if name in usual]
        return {name: usual[name] for name in held if not own.get(name, "").startswith((usual[name], *_NOT_AS_USUAL))}

    @property
    def credit(self) -> str:
        rules = self.ruleset
        found = f"{rules.game.title}. By {rules.author}. Source: {rules.source}."
        if rules.house:
            return found
        return f"{found} Evidence: {rules.evidence}. The wording is ours, with our rulings where the source is silent."

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a page with the card alone, which prints on one sheet."""
        output.write(path, self.page().encode())

    def page(self) -> str:
        return printable(self.title, self._html("h1"))

    def __repr__(self) -> str:
        def wrapped(text: str, start: str = "") -> str:
            return fill(text, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start))

        parts = [
            [self.title, wrapped(self.ruleset.summary)],
            [wrapped(step, f"{number:>2}. ") for number, step in enumerate(self.steps, 1)],
            [wrapped(note) for note in self.notes],
            [wrapped(f"{name}: {text}", "  - ") for name, text in self.traits.items()],
        ]
        if self.example:
            told = [f"{'    ' if is_roll else '  '}{text}" for is_roll, text in _told(self.example, "[{}]".format, str)]
            theirs = [wrapped(f"{name}: {text}", "  - ") for name, text in self.glossary.items()]
            parts += [["Example", *map(wrapped, _profiles(self.example)), *theirs], [*told, self.example.ending]]
        return "\n\n".join("\n".join(lines) for lines in [*parts, [wrapped(self.credit)]] if lines)

    def _repr_html_(self) -> str:
        return self._html("h3")

    def _html(self, heading: str) -> str:
        body = [_heading("Steps"), f"<ol>{''.join(f'<li>{escape(step)}</li>' for step in self.steps)}</ol>"]
        body += [f"<p><em>{escape(note)}</em></p>" for note in self.notes]
        if self.traits:
            body += [_heading("Traits and special rules"), _entries(self.traits)]
        if self.example:
            lines = _told(self.example, "<kbd>{}</kbd>".format, escape)
            told = "".join(f'<li class="card-{"roll" if roll else "act"}">{text}</li>' for roll, text in lines)
            body += [_heading("Example"), *(f"<p>{escape(each)}</p>" for each in _profiles(self.example))]
            body.append(_entries(self.glossary))
            body.append(f'<ul class="card-told">{told}</ul><p><b>{escape(self.example.ending)}</b></p>')
        return (
            f'<section class="sheet rule-card {AS_TYPED}" style="border-top-color:{escape(self.ruleset.colour)}">'
            f'<{heading} class="card-title">{escape(self.title)}</{heading}><style>{_STYLE}</style>'
            f"<p>{escape(self.ruleset.summary)}</p>"
            f'<div class="card-columns">{"".join(body)}</div><p><small>{escape(self.credit)}</small></p></section>'
        )


def printable(title: str, body: str) -> str:
    """A page of its own for the HTML of some cards."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width,initial-scale=1"><title>{escape(title)}</title>'
        "<style>@page{margin:12mm}body{font-family:system-ui,sans-serif;max-width:60em;margin:auto;padding:0 .5em}"
        f"</style></head><body><main>{body}</main></body></html>"
    )


def _heading(text: str) -> str:
    return f'<p class="card-heading">{text}</p>'


def _entries(meanings: Mapping[str, str]) -> str:
    rows = "".join(f"<li><b>{escape(name)}.</b> {escape(text)}</li>" for name, text in meanings.items())
    return f"<ul>{rows}</ul>" if rows else ""


def _stats(profile: Profile, idle: Collection[str]) -> str:
    """Without the traits and skills that do nothing in a duel."""
    found = []
    for header, text in profile.as_row().items():
        acting = ", ".join(each for each in text.split(", ") if each not in idle)
        if acting.strip("-") and header not in _NOT_STATS:
            shown, name = re.sub(r"-(?=[0-9])", "−", acting), profile.spelt_out.get(header, header)
            found.append(f"its user's {shown}" if text.startswith(header) else f"{name} {shown}")  # as in S+1
    return ", ".join(found)


def _profiles(story: Story) -> list[str]:
    found, idle = [], story.ruleset.game.idle
    for fighter in dict.fromkeys([story.attacker, story.defender]):
        weapons = "".join(f" {each.name}: {_stats(each, idle) or 'plain'}." for each in dict.fromkeys(fighter.in_hand))
        found.append(f"{fighter.name}: {_stats(fighter, idle)}.{weapons}")
    return found + [note for note in story.notes if note != story.caveat]


def _told(story: Story, face: Callable[[int], str], quoted: Callable[[str], str]) -> Iterator[tuple[bool, str]]:
    """Each line of a story, and whether it is a roll."""
    for line in story.lines:
        outcome = " ".join([*map(face, line.dice), quoted(line.result)]).strip()
        words = quoted(story.words(line))
        yield line.who is None, f"{words}: {outcome}" if outcome else words


@registry.one_question()
def card(
    ruleset: str | Ruleset, attacker: Fighter | None = None, defender: Fighter | None = None, seed: int | None = None
) -> RuleCard:
    """A card to play a `ruleset` from, with an example of one exchange.

    That is between `attacker` and `defender`, by default two plain fighters of the game, and the card explains their
    traits and skills. `seed` picks its dice; by default they are those that show the most.
    """
    rules = registry.ruleset(ruleset)
    with fights.running(rules):
        own, shared, traits = _words(rules)
        notes = [*_not_in_the_steps(rules), *_doubts(rules)]
    if not own:
        own = tuple(f"{step[:1].upper()}{step[1:]}." for step in rules.new_steps if step != rules.name)
        own = own or (rules.summary,)
    if attacker is None or defender is None:
        try:
            plain = plain_fighters(rules)
        except MeleeError as error:
            return RuleCard(rules, (*own, *shared), traits, (*notes, f"There is no example. {error}"), None)
        attacker = plain[0] if attacker is None else attacker
        defender = next((each for each in plain if each != attacker), attacker) if defender is None else defender
    story = example(rules, attacker, defender) if seed is None else narrate(attacker, defender, rules, seed=seed)
    return RuleCard(rules, (*own, *shared), traits, tuple(notes), story)


def _words(rules: Ruleset) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, str]]:
    """The rule's own steps, its game's, and the traits."""
    own, shared, traits = (
        words(rules) if callable(words) else words for words in (rules.card, rules.game.card, rules.card_traits)
    )
    if isinstance(own, str) or not isinstance(own, Sequence) or not isinstance(traits, Mapping):
        raise MeleeError('Give card a list of steps, like ["Both roll.", ...], and card_traits {"Parry": "..."}.')
    named = {name: _part(rules, part) for name, part in rules.parts} | dict(rules.options)
    own, shared = (tuple(filled(str(step), named) for step in each) for each in (own, shared))
    return own, shared, _with_reworks(rules, traits)


def _part(rules: Ruleset, part: object) -> str:
    """What `{its_name}` in a step stands for."""
    return filled(described(part), rules.options) if callable(part) else str(part)


def _with_reworks(rules: Ruleset, written: Mapping[str, str]) -> dict[str, str]:
    """One entry may name several traits, with commas. A reworked trait leaves its entry, and gets one of its own."""
    reworked = {name: described(rule) if rule else "No effect." for name, rule in (*rules.traits, *rules.skills)}
    found = {name: f"Reworked. {text}" for name, text in reworked.items()}
    for names, text in written.items():
        if kept := [name for name in str(names).split(", ") if name not in reworked]:
            found[", ".join(kept)] = str(text)
    told = {name for names in found for name in names.split(", ")}
    if left_out := [name for name in _left_out(rules) if name not in told]:
        found[", ".join(left_out)] = "Left out of this rule's odds."
    return found


def _not_in_the_steps(rules: Ruleset) -> Iterator[str]:
    """Each option or part that has been changed, where the card would read the same without the change."""
    words = _words(rules)
    for name, value in rules.changed:
        option = rules.option(name)
        if not isinstance(option.cell, Policy) and _words(rules.replace(**{name: option.default})) == words:
            yield f"Also, {name} is {option.cell.show(value)}: {option.meaning}."
    base = next((each for each in registry.rulesets_of(rules.game.name) if each.exchange is rules.exchange), rules)
    usual, parts = dict(base.parts) | dict(rules.game.parts), dict(rules.parts)
    for name, value in parts.items():
        if value != usual.get(name, value):
            unchanged = dataclasses.replace(rules, parts=tuple((parts | {name: usual[name]}).items()))
            if _words(unchanged) == words:
                what = _part(rules, value) if callable(value) else f"It is {value}."
                yield f"In place of what the steps say, this rule has its own {name.replace('_', ' ')}. {what}"


def _doubts(rules: Ruleset) -> Iterator[str]:
    if not rules.card:
        yield (
            "This rule has no card of its own, so its summary and its steps to learn stand in for one. Its author can "
            'write the steps with card=["...", "..."].'
        )
    for shipped in registry.shipped().values():
        if rules.card and rules.card is shipped.card and rules.exchange is not shipped.exchange:
            yield f"These steps were written for {shipped.title}. They don't follow any edit to this rule's own code."
    if rules.caveat:
        yield rules.caveat
