"""What "Rethinking Close Combat" says of today's rule and of the proposals, against the dice."""

from typing import Any

from melee.ask.odds import percent
from melee.design.guidelines import GUIDELINES, read_thresholds
from melee.design.measures import NOTHING, Pair, Scorer, mean
from melee.engine import ATTACKER, Exchanges
from melee.findings import showdown_claims, willem_claims
from melee.findings.claims import SCORECARD, Claim, Judge, Verdict, points, verdict
from melee.games.necromunda.pools import pool
from melee.model import folders
from melee.model.profiles import Fighter
from melee.model.registry import ruleset
from melee.model.ruleset import Ruleset
from melee.rosters.load import load_fighters

TODAY, BATCHES, INITIATIVE, PORT = map(ruleset, ("necromunda-2023", "batches", "initiative", "kill-team-port"))
STIMMER = "Goliath Stimmer"
MOSTLY = 0.75
"""The share of fights from which a side "wins", and not just more often than not."""
ROSTER = (
    "Our roster: profiles from fan transcriptions, with loadouts that we chose, less the rules that we don't model."
)


def claims() -> list[Claim]:
    judge = Judge(Scorer(load_fighters("necromunda", folders.SHIPPED / "data" / "necromunda")), read_thresholds())
    return [claim(judge) for claim in CLAIMS]


def charge_wins(judge: Judge) -> Claim:
    fights = {
        "a specialist charges its twin": judge.scorer.pairings("specialist", "itself"),
        "a regular charges its twin": judge.scorer.pairings("regular", "itself"),
        "a novice charges its twin": judge.scorer.pairings("novice", "itself"),
        "a regular charges a specialist": judge.scorer.pairings("regular", "specialist"),
    }
    wins = {name: judge.average(TODAY, pairs, "attacker_wins", "finish") for name, pairs in fights.items()}
    specialists, regulars, novices, _ = wins.values()
    return Claim(
        "the community",
        "If you charge, you win.",
        f"Under the 2023 rules, the charger wins at least {percent(MOSTLY, 0)} of fights to the finish, whoever it is.",
        tuple(f"When {name}, the charger wins {percent(share)} of the time." for name, share in wins.items()),
        verdict(*(share >= MOSTLY for share in wins.values())),
        given=f"{ROSTER} The charge always arrives.",
        readings=(
            ("It is said only of specialists against their equals.", verdict(specialists >= MOSTLY)),
            (
                "Between equals, the charger wins more often than not.",
                verdict(specialists > 0.5, regulars > 0.5, novices > 0.5),
            ),
        ),
    )


def many_attacks(judge: Judge) -> Claim:
    mirrors: list[Any] = judge.scorer.pairings("specialist", "itself")
    dice = {pair[0].name: pool(TODAY.bout(*pair), ATTACKER).size for pair in mirrors}
    most = max(dice, key=dice.__getitem__)
    reach = {size: sum(number >= size for number in dice.values()) for size in (6, 8, 10)}
    twin = judge.scorer[TODAY]["no_reply"]
    regular = judge.average(TODAY, judge.scorer.pairings("specialist", "regular"), "no_reply")
    return Claim(
        "Minowar",
        "Champions reach six, eight, ten or more attacks, and fights end before the defender acts.",
        "Some specialist charges with ten dice or more, and a specialist's charge puts its twin down before it can "
        "act more often than not.",
        (
            f"Of {len(dice)} specialists, {reach[6]} charge with six dice or more, {reach[8]} with eight or more and "
            f"{reach[10]} with ten or more. {most} has the most, {dice[most]}.",
            f"The charge leaves no reply from a twin {percent(twin)} of the time, and from a regular "
            f"{percent(regular)}.",
        ),
        verdict(reach[10] > 0, twin > 0.5),
        given=f"{ROSTER} Combat Chems, which add more dice, are left out.",
        readings=(("Most champions reach six attacks.", verdict(2 * reach[6] > len(dice), twin > 0.5)),),
    )


def punching_bag(judge: Judge) -> Claim:
    stimmer = judge.scorer.roster[STIMMER]

    def judged(rules: Ruleset) -> Verdict:
        odds = judge.scorer.fight(rules, (stimmer, stimmer), "finish")
        return verdict(odds["attacker_wins"] >= MOSTLY, odds["no_reply"] > 0.5)

    odds, bare = (
        judge.scorer.fight(rules, (stimmer, stimmer), "finish") for rules in (TODAY, TODAY.replace(charge_bonus=0))
    )
    return Claim(
        "Minowar",
        "A Stimmer charged by a Stimmer is a punching bag, where the fight should be about even.",
        f"Under the 2023 rules the charger wins at least {percent(MOSTLY, 0)} of fights to the finish, and the "
        "defender is down before it can act more often than not. How even it should be is a matter of taste.",
        (
            f"The charger wins {percent(odds['attacker_wins'])} of fights and the defender "
            f"{percent(odds['defender_wins'])}. The defender is down before it can attack in "
            f"{percent(odds['no_reply'])}.",
            f"Without the extra die for charging, the charger wins {percent(bare['attacker_wins'])}.",
        ),
        judged(TODAY),
        given="Our Stimmer, which has paired pulverisers and furnace plates.",
        readings=(("Both take Combat Chems.", judged(TODAY.replace(combat_chems=True))),),
    )


def port_solves_it(judge: Judge) -> Claim:
    stimmer = judge.scorer.roster[STIMMER]

    def stimmers(rules: Ruleset) -> float:
        return judge.scorer.fight(rules, (stimmer, stimmer), "finish")["edge"]

    frail = [pair for pair in judge.scorer.pairings("specialist") if pair[1].stat("W") == 1]
    return Claim(
        "the community (Minowar doubts it)",
        "Porting Kill Team's fight solves it. The doubt is that fighters here have 1 or 2 Wounds, and there 8 to 20.",
        "The port meets guideline 4, and a Stimmer that charges its twin has an edge of "
        f"{judge.bounds('charge_edge')}.",
        (
            judge.report(PORT, 4),
            f"The charging Stimmer's edge is {percent(stimmers(PORT))}, against {percent(stimmers(TODAY))} today.",
            "On the doubt: a specialist's very first strike puts down a fighter with 1 Wound "
            f"{percent(judge.average(PORT, frail, 'no_reply'))} of the time.",
        ),
        verdict(judge.meets(PORT, 4), judge.passes("charge_edge", stimmers(PORT))),
        rests_on="Our own port, since nobody has written one, with both sides at their best.",
        given=SCORECARD,
        readings=(("Guideline 4 is enough.", verdict(judge.meets(PORT, 4))),),
    )


def initiative_is_good(judge: Judge) -> Claim:
    pairs = judge.scorer.pairings("specialist", "specialist")
    today = judge.average(TODAY, pairs, "no_reply")

    def parts(rules: Ruleset) -> tuple[bool, bool]:
        return judge.average(rules, pairs, "no_reply") < today - NOTHING, judge.meets(rules, 4)

    two = INITIATIVE.replace(charge_initiative=2)
    return Claim(
        "Damon Johnson",
        "Letting Initiative decide who strikes first, with +1 or +2 for charging, is a good tweak.",
        "With +1, fewer charges between specialists end with no reply than today, and the rule meets guideline 4.",
        (
            f"Over all pairings of specialists, {percent(today)} of charges get no reply today, and "
            f"{percent(judge.average(INITIATIVE, pairs, 'no_reply'))} with +1.",
            judge.report(INITIATIVE, 4),
        ),
        verdict(*parts(INITIATIVE)),
        rests_on="Our completion of one paragraph.",
        given=f"Guideline 4 looks at twins, and between twins any bonus lets the charger strike first. {SCORECARD}",
        readings=(
            (
                f"Charging gives +2, and {percent(judge.average(two, pairs, 'no_reply'))} get no reply.",
                verdict(*parts(two)),
            ),
            ("A tweak is good if it helps at all.", verdict(parts(INITIATIVE)[0])),
        ),
    )


def batches_meet_all(judge: Judge) -> Claim:
    def judged(rules: Ruleset) -> Verdict:
        """Guideline 1 takes every pairing, so it is tried only if it can change the verdict."""
        later = verdict(*(judge.meets(rules, number) for number in (2, 3, 4)))
        return later if later == Verdict.IN_PART else verdict(later == Verdict.HOLDS, judge.meets(rules, 1))

    return Claim(
        "Minowar, on Rule #2",
        "Fighting in batches meets all four guidelines.",
        "It passes every threshold of the scorecard.",
        tuple(judge.report(BATCHES, number) for number in GUIDELINES),
        judged(BATCHES),
        given=f"A first batch of Attacks plus 1, one of the article's two wordings. {SCORECARD}",
        readings=(
            ("The first batch is Attacks, but at least 2.", judged(BATCHES.replace(first_batch="at-least-two"))),
        ),
    )


def first_batch(judge: Judge) -> Claim:
    mirrors = [pair for pair in judge.scorer.pairings(None, "itself") if pair[0].stat("A") == 1]
    today, one, two = (
        judge.average(rules, mirrors, "edge", "finish")
        for rules in (TODAY, BATCHES.replace(first_batch="plain"), BATCHES.replace(first_batch="at-least-two"))
    )
    restored = two - one > (today - one) / 2
    return Claim(
        "Minowar, on Rule #2",
        "With one attack in the first batch, a fighter with 1 Attack is put off charging. Two restore the incentive.",
        "Charging its twin, such a fighter has less edge with a first batch of one than it has today, and a first "
        "batch of two wins back over half of the loss.",
        (
            f"To the finish, its edge is {percent(today)} today, {percent(one)} with a first batch of one and "
            f"{percent(two)} with two.",
        ),
        verdict(one < today - NOTHING, restored),
        given=ROSTER,
        readings=(('"Put off" means that charging is worse than being charged.', verdict(one < 0, two > max(one, 0))),),
    )


def _one_more_attack(judge: Judge, rules: Ruleset, fighters: list[Fighter], exchanges: Exchanges) -> float:
    """The edge that it adds against a twin: the mean of charging and being charged."""
    pairs: list[Pair] = [(each.replace(A=each.stat("A") + 1), each) for each in fighters]
    charging = judge.average(rules, pairs, "edge", exchanges)
    return mean((charging, -judge.average(rules, [(twin, each) for each, twin in pairs], "edge", exchanges)))


def attacks_gain_weight(judge: Judge) -> Claim:
    specialists = judge.scorer.roster.with_role("specialist")
    groups = {
        "a specialist": specialists,
        "any other fighter": [each for each in judge.scorer.fighters if each not in specialists],
    }

    def worths(exchanges: Exchanges) -> dict[str, list[float]]:
        return {
            name: [_one_more_attack(judge, rules, fighters, exchanges) for rules in (TODAY, BATCHES)]
            for name, fighters in groups.items()
        }

    def judged(exchanges: Exchanges) -> Verdict:
        return verdict(*(after > before + NOTHING for before, after in worths(exchanges).values()))

    return Claim(
        "Minowar, on Rule #2",
        "Attacks gains weight, as a fighter's tempo.",
        "Against its twin, one more Attack adds more to a fighter's edge in batches than it does today, over one "
        "exchange and averaged over charging and being charged.",
        tuple(
            f"For {name} it adds {points(before)} today and {points(after)} in batches."
            for name, (before, after) in worths(1).items()
        ),
        judged(1),
        given=ROSTER,
        readings=(("The fight goes to the finish.", judged("finish")),),
    )


CLAIMS = (
    charge_wins,
    many_attacks,
    punching_bag,
    port_solves_it,
    *showdown_claims.CLAIMS,
    *willem_claims.CLAIMS,
    initiative_is_good,
    batches_meet_all,
    first_batch,
    attacks_gain_weight,
)
