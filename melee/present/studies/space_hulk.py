"""Are the "or" rungs of Space Hulk: XT's ladder really equal?"""

from functools import cached_property
from statistics import fmean
from typing import Any

import pandas as pd

from melee.analysis import fights
from melee.analysis.duel import duel
from melee.analysis.play import narrate
from melee.engine import limits
from melee.engine.errors import about
from melee.games import registry
from melee.games.space_hulk import ladder
from melee.games.space_hulk.analysis.dice_odds import beats, career, mean_score, or_pairs, steps_down, versus
from melee.games.space_hulk.building import Dice, signed
from melee.games.space_hulk.explain import explain
from melee.present import blocks, charts, parameters, study, words
from melee.present.blocks import Block
from melee.present.canvas import Chart, Look
from melee.present.win_grid import win_grid
from melee.present.words import chance, tenths

GAME, XT = "space-hulk", "space-hulk-xt"
MOST_MODELS = 40
COLOURS = ("#004488", "#DDAA33", "#BB5566", "#222222", "#999999")
"""By number of dice."""
NOTATION = "2d6+1 means the highest of two dice, plus 1."


class SpaceHulk:
    """XT's ladder against itself and against one enemy, and then a roster's models against each other."""

    def __init__(
        self,
        *,
        model: Any = "Terminator with lightning claws",
        enemy: Any = "Purestrain Genestealer",
        roster: Any = "",
        models: Any = (),
        ruleset: Any = XT,
        top_bonus: int = ladder.TOP,
        even_within: int = 5,
        seed: int = 1,
    ) -> None:
        self._roster = parameters.roster(roster, GAME)
        self._model = self._named(model, "model")
        self._enemy = self._named(enemy, "enemy")
        with about("models"):
            advice = "List the ones to compare, as in models=Terminator,Broodlord."
            limits.check(0 if models else len(self._roster), MOST_MODELS, "models in the roster", advice)
        self._models: list[Any] = parameters.several("models", models or self._roster, self._named, MOST_MODELS)
        with about("ruleset"):
            (self._rules,) = fights.listed(parameters.ruleset(ruleset), GAME)
            self._built = explain(self._model, self._rules)
        self._top = fights.whole("top_bonus", top_bonus, ladder.PRICE, 8)
        self._even = fights.whole("even_within", even_within, 0, 50) / 100
        self._seed = fights.whole("seed", seed)

        self._rungs = ladder.rungs(self._top)
        self._rung_of = {dice: number for number, rung in enumerate(self._rungs, 1) for dice in rung}
        self._pairs = or_pairs(self._rungs)
        shipped = (each for each in registry.shipped().values() if each.game.name == GAME)
        self._editions = [self._rules if each.name == self._rules.name else each for each in shipped]
        self._under = f"{self._rules.title} ({self._rules.settings})" if self._rules.changed else self._rules.title
        self._foe = f"{self._enemy.name} ({self._kind(self._enemy)})"
        self._cautions = f"{NOTATION} {study.cautions([self._rules], [self._enemy])}".strip()

    def _named(self, name: Any, parameter: str = "one of them") -> Any:
        return parameters.fighter(parameter, name, self._roster, GAME)

    def _kind(self, model: Any) -> str:
        """All that decides how a model fights, in a few letters."""
        built = model.explain(self._rules)
        rules = [f"psi {model.psi}" if name == "psi" else name for name in built.special_rules]
        if self._rules.options.facing == "side" and "Front" in model.traits:
            rules.append(f"side {Dice(model.dice, model.rank)}")
        return ", ".join([str(built.dice), *rules])

    def _beats_enemy(self, dice: Dice) -> float:
        return duel(ladder.model_with(dice), self._enemy, self._rules, "finish").attacker_wins

    @cached_property
    def rung_against_rung(self) -> pd.DataFrame:
        rows = (
            (str(own), str(other), roll.attacker_wins, roll.both_standing, roll.defender_wins, beats(own, other))
            for own in self._rung_of
            for other in self._rung_of
            for roll in [versus(own, other)]
        )
        return pd.DataFrame(rows, columns=["dice", "against", "wins", "ties", "loses", "wins_to_the_finish"])

    @cached_property
    def model_against_model(self) -> pd.DataFrame:
        kinds = {each.name: self._kind(each) for each in self._models}
        one_of = {kinds[each.name]: each for each in self._models}
        wins = {(a, b): duel(one_of[a], one_of[b], self._rules, "finish").attacker_wins for a in one_of for b in one_of}
        rows = ((own, other, wins[kinds[own], kinds[other]]) for own in kinds for other in kinds)
        return pd.DataFrame(rows, columns=["attacker", "defender", "attacker_wins"])

    def _widest_gap(self) -> str:
        few, many = max(self._pairs, key=lambda pair: round(abs(beats(*pair) - 0.5), 9))
        return f"{few} beats {many} in {chance(beats(few, many))} of fights"

    def answer(self) -> Block:
        even = [abs(beats(*pair) - 0.5) <= self._even for pair in self._pairs]
        verdict = "Near enough" if all(even) else "Only some of them" if any(even) else "No"
        most = "At the widest gap, " * (len(even) > 1)
        headline = f"{verdict}. {most}{self._widest_gap()}, and the ladder puts both on one rung."
        for_bonus = sum(beats(*pair) > 0.5 for pair in self._pairs)
        counts = (
            f'The ladder joins {words.counted(len(even), "pair")} of dice with "or". The side with the bigger bonus is '
            f"the favourite in {for_bonus} of them. We call a pair even if each side wins {chance(0.5 - self._even)} "
            f"to {chance(0.5 + self._even)} of fights, which is true of {sum(even) or 'none'}."
        )
        second = mean_score(Dice(2, 0)) - mean_score(Dice(1, 0))
        price = f"A second die adds {second:.2f} to the average score, and the ladder charges {ladder.PRICE} for it."
        beyond = f"The article's ladder stops at {Dice(1, ladder.TOP)}. The rungs above it are ours."
        return blocks.answer(headline, counts, f"{NOTATION} {price}", blocks.note(beyond * (self._top > ladder.TOP)))

    def ladder_table(self) -> Block:
        rows = [(str(number), " or ".join(map(str, rung))) for number, rung in enumerate(self._rungs, 1)]
        return blocks.table(pd.DataFrame(rows[::-1], columns=["Rung", "Dice"]), "The conversion ladder, top rung first")

    def building(self) -> Block:
        steps = pd.DataFrame([(each.name, str(each.dice), each.why) for each in self._built.steps])
        caption = f"{self._model.name} fights with {self._built.dice} under {self._under}"
        table = blocks.table(steps.set_axis(["Step", "Dice", "Why"], axis=1), caption)
        return blocks.stack(table, " ".join(self._built.notes), study.profiles(self._model, self._enemy))

    def story(self) -> Block:
        return blocks.stack(narrate(self._enemy, self._model, self._rules, "finish", self._seed))

    def or_chart(self) -> Chart:
        table = self.rung_against_rung.set_index(["dice", "against"])
        table = table.loc[[(str(few), str(many)) for few, many in self._pairs]].reset_index()
        labels = [f"{few} against {many}" for few, many in self._pairs]
        parts = {
            "wins": Look("The bigger bonus wins", COLOURS[0]),
            "ties": Look("Tie", "#D5D5D5"),
            "loses": Look("More dice win", COLOURS[1]),
        }
        low, high = (chance(extreme(table["wins"])) for extreme in (min, max))
        share = low if low == high else f"{low} to {high}"
        title = (
            f"Within a rung, the bigger bonus wins {share} of rolls, and loses at most {chance(max(table['loses']))}"
        )
        shows = 'One roll between each two sets of dice that the ladder joins with "or".'
        return charts.stacked(table, labels, parts, title, shows, NOTATION)

    def rungs_chart(self) -> Chart:
        table, names = self.rung_against_rung, [str(dice) for dice in self._rung_of]
        grid = table.pivot(index="dice", columns="against", values="wins_to_the_finish").loc[names, names]
        shows = "The chance in % that the row's dice beat the column's, to the finish. Equal dice would show 50."
        sizes = [len(rung) for rung in self._rungs]
        return win_grid(
            grid, table, f"On one rung, {self._widest_gap()}", shows, "Against", sizes, "One rung", NOTATION
        )

    def _bars(self, values: dict[Dice, float], column: str, title: str, shows: str, small_print: str) -> Chart:
        table = pd.DataFrame(
            [(str(dice), self._rung_of[dice], mean_score(dice), value) for dice, value in values.items()],
            columns=["dice", "rung", "average_score", column],
        )
        labels = [f"{dice} (rung {self._rung_of[dice]})" for dice in values]
        colours = [COLOURS[dice.number - 1] for dice in values]
        shows += " Bars of one colour roll the same number of dice."
        return charts.bars(table, labels, {column: ""}, colours, title, shows, small_print=small_print)

    def enemy_chart(self) -> Chart:
        wins = {dice: self._beats_enemy(dice) for rung in self._rungs[::-1] for dice in rung}
        few, many = max(self._pairs, key=lambda pair: round(abs(wins[pair[0]] - wins[pair[1]]), 9))
        title = (
            f"Against {self._foe}, one rung gives {chance(wins[few])} with {few} and {chance(wins[many])} with {many}"
        )
        shows = f"The chance to win when attacking it, to the finish, under {self._under}. The top rung is first."
        return self._bars(wins, "wins", title, shows, self._cautions)

    def die_chart(self) -> Chart:
        starts = [Dice(number, 0) for number in range(1, 5)]
        gains = {"One more die": Dice(1, 0), "+1": Dice(0, 1), "+2, the ladder's price for a die": Dice(0, 2)}
        wins = {(start, name): beats(start.plus(*gain), start) for start in starts for name, gain in gains.items()}
        table = pd.DataFrame(
            [(str(start), name, p) for (start, name), p in wins.items()], columns=["dice", "gain", "wins"]
        )
        first, later = (
            f"{start} wins {chance(wins[start, 'One more die'])} with another die "
            f"and {chance(wins[start, '+1'])} with +1"
            for start in starts[::2]
        )
        second, third, fourth = (f"{mean_score(start.plus(1)) - mean_score(start):.2f}" for start in starts[:3])
        shows = (
            "The chance to beat a copy that lacks the gain, to the finish. No gain would be 50%. On the average score, "
            f"a second die adds {second}, a third {third} and a fourth {fourth}."
        )
        series = {name: Look(name, COLOURS[place], "os^"[place]) for place, name in enumerate(gains)}
        title = f"Against its old self, {first}, while {later}"
        return charts.lines(
            table, "dice", "wins", series, title, shows, "Dice before the gain", "gain", small_print=NOTATION
        )

    def die_or_bonus_chart(self) -> Chart:
        every = [Dice(number, bonus) for number in range(1, 5) for bonus in range(-2, self._top + 1)]
        table = pd.DataFrame([(*dice, self._beats_enemy(dice)) for dice in every], columns=["dice", "bonus", "wins"])
        series = {n: Look(words.counted(n, "die", "dice"), COLOURS[n - 1], "os^D"[n - 1]) for n in range(1, 5)}
        plain, die, bonus = (self._beats_enemy(dice) for dice in (Dice(1, 0), Dice(2, 0), Dice(1, 1)))
        title = (
            f"Against {self._foe}, 1d6 wins {chance(plain)}. A second die makes that {chance(die)}, and +1 makes it "
            f"{chance(bonus)}"
        )
        shows = f"The chance to win when attacking it, to the finish, under {self._under}."
        return charts.lines(
            table, "bonus", "wins", series, title, shows, "Bonus", "dice", show_x=signed, small_print=self._cautions
        )

    def true_order_chart(self) -> Chart:
        rung_of = self._rung_of
        strength = {own: fmean(beats(own, other) for other in rung_of if other != own) for own in rung_of}
        order = sorted(strength, key=strength.__getitem__, reverse=True)
        upsets = [(own, low) for own in order for low in order if rung_of[low] < rung_of[own] and beats(low, own) > 0.5]
        own, low = max(upsets, key=lambda pair: (rung_of[pair[0]] - rung_of[pair[1]], round(beats(*pair[::-1]), 9)))
        title = (
            f"{own} is on rung {rung_of[own]}, yet {low} from rung {rung_of[low]} beats it in "
            f"{tenths(beats(low, own))} of fights"
        )
        shows = "The average chance to beat all the other dice of the ladder, to the finish, strongest first."
        return self._bars({dice: strength[dice] for dice in order}, "average_wins", title, shows, NOTATION)

    def steps_that_hurt(self) -> Block:
        drops = [
            f"A {style} model goes from {old} to {new}, which wins {tenths(beats(new, old))} of fights against {old}. "
            f"Its chance against {self._enemy.name} goes from {tenths(self._beats_enemy(old))} to "
            f"{tenths(self._beats_enemy(new))}."
            for style in ("trained", "ferocious")
            for old, new in steps_down(career(style, self._top))
        ]
        return blocks.stack(
            "Can a step up hurt? Take a model with two weapons, which trades as our rulings say, and add 1 at a time. "
            "Here it ends up the underdog against its old self:",
            blocks.bullets(drops),
        )

    def models_chart(self) -> Chart:
        table = self.model_against_model
        grid = table.pivot(index="attacker", columns="defender", values="attacker_wins")
        strength = {each.name: round(grid.loc[each.name].mean(), 9) for each in self._models}
        order = sorted(self._models, key=lambda each: -strength[each.name])
        kinds = {self._kind(each): each.name for each in order}
        shown = grid.loc[[each.name for each in order], list(kinds.values())].set_axis(list(kinds), axis=1)
        shown.index = pd.Index([f"{each.name} ({self._kind(each)})" for each in order])
        best = [name for name in strength if strength[name] == strength[order[0].name]]
        who = words.listing(best) if len(best) < 3 else f"{best[0]} and {len(best) - 1} others"
        title = f"Best on average: {who}, winning {chance(strength[best[0]])} of attacks on these models"
        shows = (
            f"The chance in % that each model wins when it attacks, to the finish, under {self._under}. Defenders "
            "that fight alike share a column. The CSV has every pair by name."
        )
        cautions = f"{NOTATION} {study.cautions([self._rules], self._models)}"
        return win_grid(shown, table, title, shows, "Defender", small_print=cautions)

    def models_table(self) -> Block:
        table = pd.DataFrame(
            {"Model": model.name} | {rules.title: str(model.explain(rules).dice) for rules in self._editions}
            for model in self._models
        )
        first, *_, last = (table[rules.title] for rules in self._editions)
        caption = f"{last.name} gives {sum(first == last)} of {len(table)} models their first edition dice"
        note = "Where our sources give an edition no figure for a weapon, the figure is a ruling, as weapons.csv says."
        return blocks.stack(blocks.table(table, caption), blocks.note(note))

    def small_print(self) -> Block:
        terms = words.terms(
            Dice=f"{NOTATION} Both models roll, and the higher score kills. A tie does nothing.",
            To_the_finish="Ties are rolled again until one model is dead.",
            Rung='One step of the ladder, numbered from the bottom. The dice on it, joined by "or", cost the same.',
            Trade=f"Giving up {ladder.PRICE} of the bonus for one more die.",
            Trained_and_ferocious="A trained model likes to keep its bonus, and a ferocious one takes dice.",
        )
        everyone = [self._model, self._enemy, *self._models]
        return study.small_print(terms, self._editions, everyone, self._roster.notes)
