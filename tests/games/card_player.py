"""A new player of Necromunda who has only a rule card. It shares no code with the rules, and reads what to do from the
card's sentences. Its dice and its choices of strike or block are those of a told fight.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

STANDING, SERIOUS, OUT = range(3)


@dataclass
class Model:
    fighter: object
    wounds: int
    flesh: int = 0
    status: int = STANDING
    parries: int = 0

    @property
    def down(self):
        return self.status != STANDING


class Die(NamedTuple):
    weapon: object
    """None is unarmed."""
    modifier: int = 0
    face: int = 0
    critical: bool = False
    place: int | None = None
    """That of its weapon, among the dice that it was first rolled with."""

    @property
    def name(self):
        return f"{self.weapon.name if self.weapon else 'Unarmed'} {'critical' if self.critical else 'hit'}"

    def has(self, trait):
        return bool(self.weapon) and trait in self.weapon.traits


class Table:
    """The card, the dice, and the steps that all the cards share."""

    def __init__(self, card, story):
        self.text, self.traits = " ".join(card.steps), {}
        for names, text in [*card.glossary.items(), *card.traits.items()]:
            self.traits |= {name: f"{self.traits.get(name, '')} {text}" for name in names.split(", ")}
        self.dice = [face for line in story.lines for face in line.dice]
        self.moves = [line.text for line in story.lines if line.text.startswith(("strikes with", "blocks"))]
        self.scores = [line.result for line in story.lines if line.text == "Scores"]
        self.models = [Model(each, each.W) for each in (story.attacker, story.defender)]

    def says(self, words, trait=None):
        return re.search(words, self.traits.get(trait, "") if trait else self.text)

    def number(self, words, trait=None, otherwise=0):
        found = self.says(words, trait)
        return int(found[1].replace("−", "-")) if found else otherwise

    def roll(self):
        return self.dice.pop(0)

    def play(self, exchanges):
        assert self.says("the other fighter is active in the next exchange, and nobody charges")
        assert self.says("whose activation it is: in the first exchange, the charger")
        actives = [self.models[0]]
        for model in self.models[::-1] * exchanges:
            again = "Rain of Blows" in model.fighter.skills and self.says("active for one more", "Rain of Blows")
            actives += [model] * (2 if again else 1)
        for number in range(exchanges):
            self.active, self.passive = actives[number], self.enemy(actives[number])
            self.charger = None if number else self.active
            for model in self.models:
                model.parries = sum("Parry" in weapon.traits for weapon in model.fighter.weapons)
            self.exchange()
            assert self.says("An active fighter that is standing takes a Seriously Injured enemy Out of Action")
            if self.passive.down and not self.active.down:
                self.passive.status = OUT
            if self.anyone_down:
                break
        assert not self.dice and not self.moves
        return [str(self.condition(model)) for model in self.models]

    @staticmethod
    def condition(model):
        if model.status == OUT:
            return "Out of Action"
        parts = ["Seriously Injured" if model.down else f"standing, {plural(model.wounds, 'Wound')} left"]
        return ", ".join(parts + ([plural(model.flesh, "Flesh Wound")] if model.flesh else []))

    @property
    def anyone_down(self):
        return any(model.down for model in self.models)

    def enemy(self, model):
        return self.models[model is self.models[0]]

    def count(self, model, unarmed=False):
        assert self.says("a die for each Attack, and 1 more for two weapons")
        weapons = () if unarmed else model.fighter.weapons
        paired = any("Paired" in each.traits for each in weapons) and self.says("counts as two weapons", "Paired")
        dice = model.fighter.A + (len(weapons) == 2 or bool(paired))
        if model is self.charger:
            dice += model.fighter.A if paired and self.says("charger's Attacks are doubled", "Paired") else 0
            dice += self.number(r"A charger takes (\d+) more")
        if len(weapons) < 2 and all(weapon.sidearm for weapon in weapons):
            dice += self.number(r"no weapon or a lone Sidearm takes (\d) more")
        return dice

    def pool(self, model, extra=0, unarmed=False):
        assert self.says("A Sidearm gets one die. Other weapons share the rest, the first taking any odd die")
        weapons = () if unarmed else model.fighter.weapons
        others = [weapon for weapon in weapons if not weapon.sidearm]
        rest = self.count(model, unarmed) + extra - (len(weapons) - len(others))
        shares = [rest - rest // 2, rest // 2] if len(others) == 2 else [rest]
        dice = [Die(weapon) for weapon in weapons for _ in range(1 if weapon.sidearm else shares.pop(0))]
        return dice if others else dice + [Die(None)] * rest

    def first(self):
        """The fighter that goes first, or None in a tie that has a step of its own."""
        if self.says("the charger. It goes first"):
            return self.active
        assert self.says(r"The better Initiative \(the lower number\) goes first")
        better = self.number(r"counts its Initiative as (\d+) better")
        a, b = (model.fighter.I - better * (model is self.charger) for model in self.models)
        if a == b:
            return self.active if self.says("In a tie, the active fighter does") else None
        return self.models[b < a]

    def throw(self, model, dice):
        """The hits among some dice, and the total of their faces."""
        assert self.says("a D6 plus its weapon's accuracy .* must reach WS") and self.says("A natural 1 misses")
        order = [die.weapon for die in dice]
        dice = [die._replace(place=order.index(die.weapon)) if die.place is None else die for die in dice]
        rolled = [die._replace(face=self.roll()) for die in sorted(dice, key=by_weapon)]
        hits = []
        for die in rolled:
            need = model.fighter.WS - die.modifier - self.number("(−1) to hit", "Unwieldy") * die.has("Unwieldy")
            if die.weapon is None:
                need -= self.number("Unarmed dice are at (−1) to hit")
            elif not die.weapon.sidearm or self.says("short range for a Sidearm"):
                need -= die.weapon.accuracy
            critical_on = self.number(r"A hit on a natural (\d)( or more)? is a critical", otherwise=7)
            if die.has("Unwieldy"):
                critical_on = self.number(r"a hit on a natural (\d)", "Unwieldy", critical_on)
            if need > 6 and self.says("needs 7 or more hits on a 6 and then a second roll of at least WS"):
                if die.face == 6 and self.roll() >= model.fighter.WS:
                    hits.append(die._replace(face=0, critical=False))
            elif die.face >= max(need, 2):
                hits.append(die._replace(critical=die.face >= critical_on))
        return hits, sum(die.face for die in rolled)

    def parried(self, model, hits):
        assert self.says("each Parry once an exchange, at the first chance, to have a hit rolled again")
        target, hits, again = self.enemy(model), list(hits), []
        for die in sorted(hits, key=lambda die: not (die.critical or self.sets_off(die, "Disarm"))):
            if target.parries and not (die.has("Entangle") and self.says("can't be parried", "Entangle")):
                target.parries -= 1
                hits.remove(die)
                again.append(die)
        return sorted(hits + self.throw(model, again)[0], key=criticals_first)

    def sets_off(self, die, trait):
        return die.face == 6 and die.has(trait) and bool(self.says("After a hit on a natural 6", trait))

    def hits(self, model, dice):
        return self.parried(model, self.throw(model, dice)[0])

    def land(self, model, hits, save_bonus=0):
        for die in hits:
            for _ in range(2 if die.critical and self.says("A critical lands as two hits") else 1):
                for _ in range(self.burst(die, self.enemy(model))):
                    self.one_hit(model.fighter, die, self.enemy(model), save_bonus)

    def burst(self, die, target):
        if not die.has("Rapid Fire (1)") or target.status == OUT:
            return 1
        table, face = self.says(r"1–(\d) is 1 hit, \d–(\d) is 2 hits, and 6 is 3", "Rapid Fire (1)"), self.roll()
        return 1 + (face > int(table[1])) + (face > int(table[2]))

    def one_hit(self, striker, die, target, save_bonus):
        if target.status == OUT:
            return
        weapon = die.weapon
        strength, ap, damage = (weapon.S.of(striker.S), weapon.AP, weapon.D) if weapon else (striker.S, 0, 1)
        if not weapon:
            strength += self.number("Unarmed dice are at (−1) Strength")
        assert self.says("Each Flesh Wound at once lowers Toughness by 1")
        automatic = die.critical and self.says("A critical wounds with no roll")
        if not automatic and self.roll() < self.to_wound(strength, target.fighter.T - target.flesh):
            return
        assert self.says("a die reaches its save, made worse by the AP. A natural 1 fails")
        save = target.fighter.save - save_bonus - ap
        if save <= 6 and self.roll() >= max(save, 2):
            return
        assert self.says("For the last Wound, and for any later point, roll an Injury die")
        injuries = []
        for _ in range(damage):
            target.wounds = max(target.wounds - 1, 0)
            injuries += [] if target.wounds else [self.injury(self.roll())]
        for injury in injuries:
            if injury == "Serious Injury" and not target.down:
                target.status = SERIOUS
            elif injury != "no injury":
                target.flesh += 1
        if "Out of Action" in injuries or target.flesh >= target.fighter.T:
            target.status = OUT

    def to_wound(self, strength, toughness):
        table = self.says(r"or more needs (\d)\+, higher (\d)\+, equal (\d)\+, lower (\d)\+, and half or less (\d)\+")
        rows = [strength >= 2 * toughness, strength > toughness, strength == toughness, 2 * strength > toughness, True]
        return int(table[rows.index(True) + 1])

    def injury(self, face):
        for row in self.says(r"Injury die[^:]*: ([^.]*)\.")[1].split(", "):
            span, _, result = row.partition(" ")
            if int(span[0]) <= face <= int(span[-1]):
                return result
        raise AssertionError(f"The card has no injury for a {face}.")


class Player(Table):
    """Each way to fight that a shipped card describes."""

    def exchange(self):
        if self.says("Your score is your highest die"):
            self.opposed_roll()
        elif self.says("as a strike or as a block"):
            self.strike_or_block()
        elif self.says("Take turns to roll a batch"):
            self.batches()
        elif self.says("Take turns to roll two of your dice"):
            self.two_at_a_time()
        elif first := self.first():
            self.strike_and_react(first)
        else:
            self.tie()

    def strike_and_react(self, first):
        assert self.says("The other fighter, if it is still standing, reacts")
        second, dice = self.enemy(first), self.pool(first)
        hits = self.hits(first, dice)
        self.land(first, hits)
        if second.down:
            return
        counters = "Counter-attack" in second.fighter.skills and self.says("One more die", "Counter-attack")
        disarmed = any(self.sets_off(die, "Disarm") for die in hits)
        reaction = self.pool(second, len(dice) - len(hits) if counters else 0, disarmed)
        if any(self.sets_off(die, "Entangle") for die in hits):
            reaction = [die._replace(modifier=self.number("(−2) to hit", "Entangle")) for die in reaction]
        shield = self.number(r"\+(1) to the save", "Scrap Shield") if "Scrap Shield" in first.fighter.skills else 0
        self.land(second, self.hits(second, reaction), shield)

    def tie(self):
        assert self.says("In a tie nobody reacts")
        if not self.says("The higher total lands its hits first"):
            for model in self.models:
                self.land(model, self.hits(model, self.pool(model)))
            return
        rolled = []
        for model in self.models:
            hits, total = self.throw(model, self.pool(model))
            rolled.append((total, model, self.parried(model, hits)))
        level = rolled[0][0] == rolled[1][0]
        for _, model, hits in sorted(rolled, key=lambda each: -each[0]):
            if level or not model.down:
                self.land(model, hits)

    def batches(self):
        model = first = self.first()
        left, charging = {id(each): self.pool(each) for each in self.models}, self.charger
        disarmed, modifier = False, 0
        while any(left.values()) and not self.anyone_down:
            size, enemy = model.fighter.A, self.enemy(model)
            if model is charging:
                size += self.number(r"first batch is (\d+) di\w+ bigger")
                size, charging = max(size, self.number(r"first batch is at least (\d)")), None
            batch, left[id(model)] = left[id(model)][:size], left[id(model)][size:]
            if model is not first:
                batch = [Die(None if disarmed else die.weapon, modifier) for die in batch]
            hits = self.hits(model, batch)
            self.land(model, hits)
            if model is first:
                disarmed = disarmed or any(self.sets_off(die, "Disarm") for die in hits)
                if any(self.sets_off(die, "Entangle") for die in hits):
                    modifier = self.number("remaining dice are at (−2)", "Entangle")
                if "Counter-attack" in enemy.fighter.skills and self.says("gains a die", "Counter-attack"):
                    weapon = next((each for each in enemy.fighter.weapons if not each.sidearm), None)
                    left[id(enemy)] += [Die(weapon)] * (len(batch) - len(hits))
            model = enemy

    def two_at_a_time(self):
        first = self.first()
        second, mine, theirs = self.enemy(first), self.pool(first), None
        counters = "Counter-attack" in second.fighter.skills and self.says("gains a die", "Counter-attack")
        shield = self.number(r"\+(1) to the save", "Scrap Shield") if "Scrap Shield" in first.fighter.skills else 0
        disarmed, modifier = False, 0
        while (mine or theirs) and not self.anyone_down:
            dice, mine = mine[:2], mine[2:]
            hits = self.hits(first, dice) if dice else []
            self.land(first, hits)
            disarmed = disarmed or any(self.sets_off(die, "Disarm") for die in hits)
            if any(self.sets_off(die, "Entangle") for die in hits):
                modifier = self.number("remaining dice are at (−2)", "Entangle")
            gained = len(dice) - len(hits) if counters else 0
            if theirs is None:
                assert self.says("first turn are shared", "Counter-attack") and self.says("afresh", "Disarm")
                theirs = self.pool(second, gained, disarmed)
            else:
                theirs += [Die(next((each for each in second.fighter.weapons if not each.sidearm), None))] * gained
            reply, theirs = [Die(None if disarmed else die.weapon, modifier) for die in theirs[:2]], theirs[2:]
            if reply and not second.down:
                self.land(second, self.hits(second, reply), shield)

    def opposed_roll(self):
        assert self.says("plus 1 for each 6 after your first .*, less 1 for each 1")
        spare = self.models[0].parries - self.models[1].parries
        me, you = self.models if spare >= 0 else self.models[::-1]  # the told fight rolls for a parrier first
        mine, yours = ([self.roll() for _ in range(self.count(model))] for model in (me, you))

        def score(model, own):
            adds = self.number(r"(\d) less your WS") - model.fighter.WS
            adds += self.number(r"A charger adds (\S+) to that") if model is self.charger else 0
            return max(own) + adds + max(own.count(6) - 1, 0) - own.count(1)

        def lead():
            assert self.says("With equal scores the better Initiative lands one hit")
            on_a_tie = (me.fighter.I < you.fighter.I) - (me.fighter.I > you.fighter.I)
            return score(me, mine) - score(you, yours) or on_a_tie

        assert self.says("No die is rolled again twice") and self.says("whenever it would take hits", "Parry")
        for highest in sorted(yours, reverse=True)[: abs(spare)]:
            if lead() < 0:
                yours.remove(highest)
                yours.append(self.roll())
        a, b = (score(me, mine), score(you, yours))[:: 1 if spare >= 0 else -1]
        assert self.scores.pop(0) == f"{a} for the attacker, and {b} for the defender"
        winner = me if lead() > 0 else you
        assert self.says("The hits alternate between the winner's weapons")
        weapons = winner.fighter.weapons or [None]
        self.land(winner, [Die(weapons[number % len(weapons)]) for number in range(abs(lead()))])

    def versatile(self, model):
        pistols = self.says("A Sidearm counts as Versatile", "Versatile")
        return any("Versatile" in each.traits or (each.sidearm and pistols) for each in model.fighter.weapons)

    def strike_or_block(self):
        outreached = self.charger and self.versatile(self.passive) and not self.versatile(self.active)
        if outreached and self.says("nobody blocks", "Versatile"):
            self.land(self.passive, self.hits(self.passive, self.pool(self.passive)))
            if not self.active.down and not self.says("makes no attacks", "Versatile"):
                self.land(self.active, self.hits(self.active, self.pool(self.active)))
            return
        unspent = {id(model): self.hits(model, self.pool(model)) for model in self.models}
        aside = {id(model): [] for model in self.models}
        model = first = self.first()
        while any(unspent.values()) and not self.anyone_down:
            enemy = self.enemy(model)
            if unspent[id(model)]:
                move = re.fullmatch(r"(?:strikes|blocks (.*)) with (.*?)( \(a strike set aside\))?", self.moves.pop(0))
                spent = take(unspent[id(model)], move[2])
                if move[1]:
                    assert not move[3] or self.says("unspent or set aside")
                    blocked = take((aside if move[3] else unspent)[id(enemy)], move[1])
                    assert self.says("Only a critical can block a critical") and spent.critical >= blocked.critical
                elif self.says("A strike lands at once"):
                    self.land(model, [spent])
                else:
                    assert self.says("A strike is set aside")
                    aside[id(model)].append(spent)
            model = enemy
        for model in (first, self.enemy(first)):
            self.land(model, sorted(aside[id(model)], key=criticals_first))


def by_weapon(die):
    return die.place


def criticals_first(die):
    return die.place, not die.critical


def take(hits, name):
    return hits.pop([die.name for die in hits].index(name))


def plural(number, word):
    return f"{number} {word}{'' if number == 1 else 's'}"
