"""What is said for and against Rule #1, Gang Showdown."""

from typing import Any

from melee.ask.duel import duel
from melee.ask.odds import percent
from melee.design.cribs import RULES, best_of
from melee.design.details import worths
from melee.design.measures import AS_A_SKILL, NOTHING, Figures, Pair, mean
from melee.findings.claims import SCORECARD, Claim, Judge, Verdict, points, verdict
from melee.games.necromunda.damage import OUT
from melee.model.registry import ruleset
from melee.model.ruleset import Ruleset

TODAY, SHOWDOWN, PORT = map(ruleset, ("necromunda-2023", "showdown", "kill-team-port"))
UNSPENT, STRIKING = SHOWDOWN.replace(blocks="unspent"), SHOWDOWN.replace(play="strike")
NO_LATE_BLOCKS = "A block can't cancel a strike that is already set aside."
CRITIC, AUTHOR = "Minowar, on Rule #1", "ComboBreaker"
REBUILT = (
    "Our reconstruction of Rule #1 from the article's description, in which a block may cancel a strike that is set "
    "aside and both sides play their best."
)
NOTICEABLE = 0.05
"""The least change of edge that we take to matter at the table."""


def both_go_down(judge: Judge) -> Claim:
    mirrors = judge.scorer.pairings("specialist", "itself")
    best, unspent, striking = (judge.average(rules, mirrors, "both_down") for rules in (SHOWDOWN, UNSPENT, STRIKING))
    return Claim(
        CRITIC,
        "Both fighters very likely go down together.",
        "When a specialist charges its twin and both play their best, both go down in the first exchange more often "
        "than not.",
        (f"Both go down {percent(best)} of the time.",),
        verdict(best > 0.5),
        rests_on=REBUILT,
        readings=(
            (f"{NO_LATE_BLOCKS} Both then go down {percent(unspent)} of the time.", verdict(unspent > 0.5)),
            (
                f"Both players always strike. Both then go down {percent(striking)} of the time.",
                verdict(striking > 0.5),
            ),
        ),
    )


def _handling(judge: Judge, rules: Ruleset) -> float:
    """Our stand-in for time at the table."""
    return judge.scorer[rules]["throws"] + judge.scorer[rules]["decisions"]


def _slower(judge: Judge, rules: Ruleset) -> bool:
    return _handling(judge, rules) > _handling(judge, TODAY)


def _effort(judge: Judge) -> str:
    new, old = judge.scorer[SHOWDOWN], judge.scorer[TODAY]
    return (
        f"A specialist's charge on its twin takes {new['throws']:.1f} throws, {new['decisions']:.1f} decisions and "
        f"{new['dice']:.1f} dice. Today it takes {old['throws']:.1f} throws, {old['decisions']:.1f} decisions and "
        f"{old['dice']:.1f} dice."
    )


def slow_and_hard(judge: Judge) -> Claim:
    def edge(rules: Ruleset, pair: Pair) -> float:
        return judge.scorer.fight(rules, pair)["edge"]

    dice = judge.scorer[SHOWDOWN].by_pairing("dice")
    mirrors = sorted(dice, key=dice.__getitem__)
    habit, cost = best_of(mirrors, SHOWDOWN, edge)
    other_habit, other_cost = best_of(mirrors, UNSPENT, edge)
    more_dice = judge.scorer[SHOWDOWN]["dice"] > judge.scorer[TODAY]["dice"]
    return Claim(
        CRITIC,
        "Choosing strike or block is slow and needs mental arithmetic, and criticals add to it.",
        f"It takes more throws and decisions together than today's rule, and none of our {len(RULES)} one-line rules "
        f"of thumb comes within {points(NOTICEABLE)} of best play between specialist twins. We can't time players, "
        "and the rule has no version without criticals to compare.",
        (
            _effort(judge),
            f'The best rule of thumb, "{habit}", gives up {points(cost)} of edge. Always striking gives up '
            f"{points(judge.scorer[SHOWDOWN]['decision_worth'])}.",
        ),
        verdict(_slower(judge, SHOWDOWN), cost > NOTICEABLE),
        rests_on=REBUILT,
        given="Every turn with two legal moves counts as a decision, however plain the answer.",
        readings=(
            (
                f'{NO_LATE_BLOCKS} "{other_habit}" is then best, and gives up {points(other_cost)}.',
                verdict(_slower(judge, UNSPENT), other_cost > NOTICEABLE),
            ),
            ("Slow means more dice.", verdict(more_dice, cost > NOTICEABLE)),
        ),
    )


def no_reacting(judge: Judge) -> Claim:
    delayed, unspent, at_once = (judge.scorer[rules]["decision_worth"] for rules in (SHOWDOWN, UNSPENT, PORT))
    return Claim(
        CRITIC,
        "Delayed damage takes away the chance to react.",
        "Choosing well, in place of always striking, is worth less under Rule #1 than in the Kill Team port, where a "
        "player sees each strike land before choosing again.",
        (
            f"Between specialist twins, choosing well is worth {points(delayed)} of edge under Rule #1 and "
            f"{points(at_once)} in the port.",
        ),
        verdict(delayed < at_once - NOTHING),
        rests_on=f"{REBUILT} The port is our own. We measure what the choices are worth, not how they feel.",
        readings=((f"{NO_LATE_BLOCKS} It is then worth {points(unspent)}.", verdict(unspent < at_once - NOTHING)),),
    )


def dominoes(judge: Judge) -> Claim:
    tried = worths("necromunda", SHOWDOWN).query("ruleset == @SHOWDOWN.name").dropna(subset="baseline")
    fallen, distinct = tried[tried["counted"]], tried["name"].str.removesuffix(AS_A_SKILL).nunique()

    def judged(count: float) -> Verdict:
        return verdict(not judge.passes("dominoes", count))

    return Claim(
        "Minowar and ComboBreaker",
        "Rule #1 has a domino effect on traits and skills.",
        "In fights to the finish, more traits and skills lose their worth, or change greatly, than the scorecard "
        f"allows ({judge.bounds('dominoes')}).",
        (
            f"Of the {distinct} that we try on a plain specialist, {len(fallen)} do.",
            *(f"{fate}: {', '.join(names)}." for fate, names in fallen.groupby("fate")["name"]),
        ),
        judged(len(fallen)),
        rests_on=f"{REBUILT} Where the description is silent on a skill, the ruling is ours.",
        readings=(
            (NO_LATE_BLOCKS, judged(judge.scorer[UNSPENT]["dominoes"])),
            ("Only those that lose all their worth count.", judged((fallen["worth"].abs() < NOTHING).sum())),
        ),
    )


def _down(odds: Figures) -> float:
    return odds["attacker_wins"] + odds["both_down"]


def juves_threaten(judge: Judge) -> Claim:
    champions = judge.scorer.roster.with_role("specialist")
    juves = [each for each in judge.scorer.roster.with_role("novice") if each.stat("WS") >= 5]
    charges = {juve.name: [(juve, champion) for champion in champions] for juve in juves}

    def judged(rules: Ruleset, threat: Any = "defender_hurt") -> Verdict:
        chances = (judge.average(rules, pairs, threat) for pairs in charges.values())
        return verdict(*(judge.passes("chance_charging", chance) for chance in chances))

    return Claim(
        AUTHOR,
        "Under Rule #1 even a charging WS 5+ juve, unarmed or badly armed, threatens a champion.",
        f"Each such fighter hurts the specialist that it charges {judge.bounds('chance_charging')} of the time, in "
        "one exchange.",
        tuple(
            f"{juve.name} ({juve.as_row()['weapons'].lower() or 'unarmed'}) hurts it "
            f"{percent(judge.average(SHOWDOWN, pairs, 'defender_hurt'))} of the time, against "
            f"{percent(judge.average(TODAY, pairs, 'defender_hurt'))} today, and puts it down "
            f"{percent(judge.average(SHOWDOWN, pairs, _down))}."
            for juve, pairs in zip(juves, charges.values(), strict=True)
        ),
        judged(SHOWDOWN),
        rests_on=f"{REBUILT} Best play aims to win, not to hurt, so a juve often blocks to stay on its feet.",
        readings=(
            (NO_LATE_BLOCKS, judged(UNSPENT)),
            ("The juve always strikes.", judged(SHOWDOWN.replace(attacker_play="strike"))),
            ("A threat is putting the champion down.", judged(SHOWDOWN, _down)),
        ),
    )


def meets_three(judge: Judge) -> Claim:
    chance, *others = (judge.meets(SHOWDOWN, number) for number in (2, 3, 4))
    fast, few_throws = not _slower(judge, SHOWDOWN), judge.scorer[SHOWDOWN]["throws"] <= judge.scorer[TODAY]["throws"]
    striking_novice = {"chance_charging": "attacker_play", "chance_charged": "defender_play"}
    bold = all(
        judge.passes(measure, judge.scorer[SHOWDOWN.replace(**{side: "strike"})][measure])
        for measure, side in striking_novice.items()
    )
    return Claim(
        AUTHOR,
        "Rule #1 meets guidelines 2, 3 and 4, and its mini-game is fast.",
        "It passes the scorecard's thresholds for the three, and takes no more throws and decisions together than "
        "today's rule.",
        (*(judge.report(SHOWDOWN, number) for number in (2, 3, 4)), _effort(judge)),
        verdict(chance, *others, fast),
        rests_on=REBUILT,
        given=SCORECARD,
        readings=(
            ("A novice out to wound always strikes.", verdict(bold, *others, fast)),
            ("The novice always strikes, and decisions take no time.", verdict(bold, *others, few_throws)),
        ),
    )


def automatic_wounds(judge: Judge) -> Claim:
    earlier = SHOWDOWN.replace(critical="two-wound-rolls")
    heavy = [each for each in judge.scorer.fighters if each.weapons and each.stat("D") == 2]
    pairs = [(regular, each) for regular in judge.scorer.roster.with_role("regular") for each in heavy]

    def overkill(rules: Ruleset) -> float:
        """The victim is the charger, which gets no coup de grâce."""
        ends = (duel(*pair, rules).ends for pair in pairs)
        return mean(sum(chance for (charger, _), chance in each.items() if charger.status == OUT) for each in ends)

    def fewer(measure: str) -> bool:
        return judge.scorer[SHOWDOWN][measure] < judge.scorer[earlier][measure]

    milder = overkill(SHOWDOWN) < overkill(earlier)
    return Claim(
        AUTHOR,
        "An automatic wound on a critical means less rolling, and less overkill with Damage 2, than two wound rolls.",
        "A specialist's charge on its twin takes fewer dice, and a fighter with a Damage 2 weapon takes the regular "
        "that charges it straight Out of Action less often.",
        (
            f"The charge takes {judge.scorer[SHOWDOWN]['dice']:.1f} dice with the automatic wound and "
            f"{judge.scorer[earlier]['dice']:.1f} with two wound rolls.",
            f"The regular goes straight Out of Action {percent(overkill(SHOWDOWN))} of the time with the automatic "
            f"wound and {percent(overkill(earlier))} with two wound rolls.",
        ),
        verdict(fewer("dice"), milder),
        rests_on=f"{REBUILT} Overkill is our own measure.",
        readings=(("Rolling is counted in throws, not dice.", verdict(fewer("throws"), milder)),),
    )


def unarmed_strength(judge: Judge) -> Claim:
    variant, fighters = SHOWDOWN.replace(unarmed="strength"), judge.scorer.fighters

    def shifts(pairs: list[Pair]) -> dict[Pair, float]:
        """What the unarmed fighter, the first of each pair, gains in edge: charging, and then being charged."""

        def gain(pair: Pair) -> float:
            return judge.scorer.fight(variant, pair)["edge"] - judge.scorer.fight(SHOWDOWN, pair)["edge"]

        return {(a, b): gain((a, b)) for a, b in pairs} | {(b, a): -gain((b, a)) for a, b in pairs}

    def within_limits(found: dict[Pair, float]) -> tuple[bool, bool]:
        sizes = [abs(shift) for shift in found.values()]
        return mean(sizes) <= NOTICEABLE, max(sizes) <= 2 * NOTICEABLE

    def told(who: str, found: dict[Pair, float]) -> str:
        sizes = [abs(shift) for shift in found.values()]
        side = "for" if mean(found.values()) > 0 else "against"
        return (
            f"{who}, the edge moves by {points(mean(sizes))} on average and {points(max(sizes))} at most, on the "
            f"whole {side} the unarmed fighter."
        )

    bare = shifts([(each, enemy) for each in fighters if not each.weapons for enemy in fighters if enemy.weapons])
    stripped = shifts([(each.replace(weapons=()), each) for each in fighters if each.weapons])
    return Claim(
        "Willem",
        "−1 Strength in place of −1 to hit for unarmed attacks would not break the balance.",
        f"In one exchange between an unarmed fighter and an armed one, the edge moves by no more than "
        f"{points(NOTICEABLE)} on average, and {points(2 * NOTICEABLE)} in any pairing.",
        (
            told("Where the roster's fighters with no weapons meet the rest", bare),
            told("Where each armed fighter meets its unarmed twin", stripped),
        ),
        verdict(*within_limits(bare), *within_limits(stripped)),
        rests_on=REBUILT,
        readings=(("Only the fighters that carry no weapon count.", verdict(*within_limits(bare))),),
    )


CLAIMS = (
    both_go_down,
    slow_and_hard,
    no_reacting,
    dominoes,
    juves_threaten,
    meets_three,
    automatic_wounds,
    unarmed_strength,
)
