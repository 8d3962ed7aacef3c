"""Each ingredient, against a shipped rule or a case worked by hand, and each card against a player who has only it."""

import itertools
import sys
from pathlib import Path

import pytest
from support import figures, reference

import melee
from melee.design.recipes import recipes
from melee.games.necromunda.invention import IN_PARTS, INGREDIENTS
from melee.present.rule_card import card

sys.path.append(str(Path(__file__).parent))
from card_player import Die, Table

ROSTER = reference("necromunda")
JUVE, GANGER, STIMMER, MAIDEN, CAPTAIN, DUELLIST, ZEALOT = (
    ROSTER[f"Ref {name}"] for name in ("Juve", "Ganger", "Stimmer", "Maiden", "Captain", "Duellist", "Zealot")
)
SHIELDED = ZEALOT.replace(name="Shielded", skills="Scrap Shield")
WEB = GANGER.weapons[0].replace(name="Web", traits="Web")
SNARER = JUVE.replace(name="Snarer", WS=4, A=2, weapons=[WEB])
"""Each die puts its twin down with chance 1/2 × 1/2. It has 2 dice, and 3 on a charge."""
MISS = 3 / 4


def rule(*names, **options):
    (only,) = recipes("necromunda", only=names, pin=dict.fromkeys(names, True) | options)
    return only.rules


def same_odds(one, other, pairs, exchanges=(1, "finish")):
    for (a, b), length in itertools.product(pairs, exchanges):
        assert figures(melee.duel(a, b, one, length)) == pytest.approx(figures(melee.duel(a, b, other, length)))


def test_with_its_usual_parts_it_is_the_2023_rule():
    same_odds(IN_PARTS, "necromunda-2023", [(SHIELDED, DUELLIST), (DUELLIST, SHIELDED), (STIMMER, MAIDEN)])


@pytest.mark.parametrize("chems", [False, True])
def test_batches_of_two_are_the_shipped_two_at_a_time(chems):
    found, shipped = rule("batches of a few", batch_dice=2), melee.ruleset("two-at-a-time")
    pairs = [(SHIELDED, DUELLIST), (DUELLIST, SHIELDED), (STIMMER, MAIDEN), (MAIDEN, CAPTAIN), (GANGER, STIMMER)]
    same_odds(found.replace(combat_chems=chems), shipped.replace(combat_chems=chems), pairs)
    assert len(shipped.new_steps) == len(found.new_steps) == 1


def test_batches_of_attacks_are_the_plain_batches():
    same_odds(
        rule("batches of attacks"),
        melee.ruleset("batches", first_batch="plain"),
        [(STIMMER, MAIDEN), (CAPTAIN, GANGER)],
    )


@pytest.mark.parametrize("better", [0, 1])
def test_initiative_is_the_shipped_rule_with_ties_to_the_active(better):
    shipped = melee.ruleset("initiative", ties="active", charge_initiative=better)
    same_odds(rule("initiative", charge_initiative=better), shipped, [(SHIELDED, DUELLIST), (CAPTAIN, MAIDEN)])


def test_simultaneous_blows_are_a_tie_of_initiative():
    tied = melee.ruleset("initiative", ties="simultaneous", charge_initiative=0)
    same_odds(rule("simultaneous blows"), tied, [(STIMMER, STIMMER)])


def hits(dice, miss=MISS):
    return 1 - miss**dice


@pytest.mark.parametrize(
    ("names", "options", "field", "expected"),
    [
        (["opening of a few"], {"opening_dice": 1}, "attacker_wins", hits(1) + MISS**3 * hits(2)),
        (["opening of attacks"], {}, "no_reply", hits(2)),
        (["opening of half"], {}, "defender_wins", MISS**2 * hits(2)),
        (["batches of a few"], {"batch_dice": 1}, "defender_wins", (MISS + MISS**3) * hits(1)),
        (["batches of half"], {}, "defender_wins", (MISS**2 + MISS**4) * hits(1)),
        (["last blow"], {"last_dice": 1}, "both_down", hits(3) * hits(1)),
        (["last blow", "opening of attacks"], {"last_dice": 1}, "both_down", (hits(2) + MISS**2 * hits(2)) * hits(1)),
        (["seize"], {"seize_on": 5}, "no_reply", 2 / 3 * hits(3)),
        (["cap"], {"most_dice": 1}, "defender_wins", MISS * hits(1)),
        (["no charge die"], {}, "no_reply", hits(2)),
        (["two charge dice"], {}, "no_reply", hits(4)),
        (["charge to hit"], {}, "no_reply", hits(3, 1 - 2 / 3 * 1 / 2)),
        (["charge strength"], {}, "no_reply", hits(3, 1 - 1 / 2 * 2 / 3)),
        (["brace"], {}, "defender_wins", MISS**3 * hits(2, 1 - 2 / 3 * 1 / 2)),
        (["free parry", "cap"], {"most_dice": 1}, "no_reply", 1 / 2 * hits(1)),
    ],
)
def test_an_ingredient_worked_by_hand(names, options, field, expected):
    assert getattr(melee.duel(SNARER, SNARER, rule(*names, **options)), field) == pytest.approx(expected)


def test_the_better_weapon_skill_goes_first():
    assert melee.duel(SNARER.replace(WS=5), SNARER, rule("weapon skill")).defender_wins == pytest.approx(hits(2))


def test_an_invented_rule_serves_in_a_brawl():
    rules = rule("batches of a few", "last blow", batch_dice=2, last_dice=1)
    lone = melee.brawl([STIMMER], [DUELLIST], rules, rounds="finish")
    assert lone.edge == pytest.approx(melee.duel(STIMMER, DUELLIST, rules, "finish").edge)
    invented, shipped = (
        melee.brawl([STIMMER], [CAPTAIN, GANGER], each, rounds=2).to_dict()["edge"]
        for each in (rule("batches of attacks"), melee.ruleset("batches", first_batch="plain"))
    )
    assert invented == pytest.approx(shipped)


def first_values(ingredient):
    return {name: option.searched[-1] for name, option in ingredient.options.items()}


@pytest.mark.parametrize("ingredient", INGREDIENTS, ids=lambda each: each.name)
def test_every_ingredient_keeps_what_acts_on_a_reaction(ingredient):
    rules, plain = (
        rule(ingredient.name, **first_values(ingredient)),
        CAPTAIN.replace(weapons=GANGER.weapons * 2, skills=""),
    )
    usual = melee.duel(plain, plain, rules).edge
    for trait in ("Disarm", "Entangle"):
        having = plain.replace(weapons=[GANGER.weapons[0].replace(name=trait, traits=trait)] * 2)
        assert melee.duel(having, plain, rules).edge > usual + 1e-4
    assert melee.duel(plain.replace(skills="Scrap Shield"), plain, rules).edge > usual + 1e-4
    assert melee.duel(plain, plain.replace(skills="Counter-attack"), rules).edge < usual - 1e-4


class Player(Table):
    """It reads an invented rule from its card."""

    def goes_first(self):
        active, passive = self.active, self.passive
        if self.says("The better WS goes first, and the active fighter in a tie"):
            return active if active.fighter.WS <= passive.fighter.WS else passive
        if found := self.says(r"The better Initiative goes first, and the active fighter in a tie.*counts as (\d)"):
            return active if active.fighter.I - int(found[1]) * bool(self.charger) <= passive.fighter.I else passive
        if need := self.number(r"unless it is charging and its target rolls (\d) or more"):
            return passive if self.charger and self.roll() >= need else active
        return self.first()

    def turn_size(self, model, dice, opening):
        if (opening and (found := self.says(r"goes first rolls only (\d|as many|half)"))) or (
            found := self.says(r"take turns to roll (?:their dice, )?(\d|as many|half)")
        ):
            size = found[1]
        else:
            return len(dice)
        return {"as many": model.fighter.A, "half": -(-len(dice) // 2)}.get(size) or int(size.replace("half", "0"))

    def strike(self, model, dice, is_second):
        if self.charger is model:
            bonus = self.number(r"A charger has \+(1) to hit")
        else:
            bonus = self.number(r"braces: it has \+(1) to hit") if self.charger else 0
        hits = self.hits(model, [die._replace(modifier=die.modifier + bonus) for die in dice])
        shield = is_second and "Scrap Shield" in self.enemy(model).fighter.skills
        self.land(model, hits, self.number(r"\+(1) to its save", "Scrap Shield") if shield else 0)
        return hits

    def exchange(self):
        cap = self.number(r"keeps only the first (\d) of its dice", otherwise=99)
        if self.charger and self.says("charged has one more parry"):
            self.passive.parries += 1
        first = self.goes_first()
        second = self.enemy(first)
        mine, theirs, disarmed, modifier = self.pool(first)[:cap], None, False, 0
        while not self.anyone_down and (mine or theirs):
            size = self.turn_size(first, mine, opening=theirs is None)
            dice, mine = mine[:size], mine[size:]
            hits = self.strike(first, dice, False)
            disarmed = disarmed or any(self.sets_off(die, "Disarm") for die in hits)
            if any(self.sets_off(die, "Entangle") for die in hits):
                modifier = self.number("remaining dice are at (−2)", "Entangle")
            gained = len(dice) - len(hits) if "Counter-attack" in second.fighter.skills else 0
            if theirs is None:
                assert self.says("If it has yet to roll, it counts them afresh", "Disarm")
                theirs = self.pool(second, gained, disarmed)[: cap + gained]
            else:
                theirs += [Die(next((each for each in second.fighter.weapons if not each.sidearm), None))] * gained
            last_blow = self.number(r"still rolls (\d) of them")
            size = self.turn_size(second, theirs, False)
            if second.down and not self.says("takes its turn even if it has just gone down"):
                size = last_blow
            dice, theirs = theirs[:size], theirs[size:]
            self.strike(second, [Die(None if disarmed else die.weapon, modifier) for die in dice], True)
            if first.down and not second.down:
                self.strike(first, mine[:last_blow], False)


CARDS = [[each] for each in INGREDIENTS if each.name != "charge strength"]
CARDS += [
    [each for each in INGREDIENTS if each.name in names]
    for names in (
        ("seize", "batches of a few", "last blow"),
        ("opening of half", "batches of attacks", "simultaneous blows"),
    )
]


@pytest.mark.parametrize("used", CARDS, ids=lambda used: " + ".join(each.name for each in used))
def test_a_new_player_with_the_card_alone_ends_where_the_engine_does(used):
    rules = rule(*(each.name for each in used), **{k: v for each in used for k, v in first_values(each).items()})
    sword = next(each for each in DUELLIST.weapons if each.name == "Ref sword")
    duellist = DUELLIST.replace(weapons=[sword, *GANGER.weapons], skills="Counter-attack")
    shown, fighters = card(rules), [SHIELDED, duellist, GANGER, JUVE]
    for seed, (a, b) in enumerate(2 * list(itertools.permutations(fighters, 2))):
        story = melee.narrate(a, b, rules, 2, seed=seed)
        attacker, defender = Player(shown, story).play(2)
        assert story.ending.endswith(f"Attacker: {attacker}. Defender: {defender}.")
