"""A brawl played with seeded dice."""

from typing import Any

from melee.engine import Exchanges, MeleeError, limits
from melee.engine.sampler import Line
from melee.games.necromunda.analysis.brawl_chain import End
from melee.games.necromunda.analysis.rolling import Dice
from melee.games.necromunda.attacks import Aftermath
from melee.games.necromunda.brawl import Activation, Brawl


class Player:
    """Plays one brawl again and again. In its lines, `who` counts through the attackers and then the defenders."""

    def __init__(self, brawl: Brawl, dice: Dice) -> None:
        self.brawl, self.dice = brawl, dice
        self.first = [brawl.start(fighter) for fighter in (brawl.lone, *brawl.mob)]

    def play(self, rounds: Exchanges) -> End:
        self.lone, *self.mob = self.first
        self.lines: list[Line] = []
        self.rounds = 0
        while self._going_on and self.rounds != rounds:
            if self.rounds >= limits.ROUNDS:
                raise MeleeError(f"The brawl is still going after {self.rounds:,} rounds. Ask for a number of rounds.")
            self.rounds += 1
            for turn in self.brawl.round(self.rounds):
                if self._going_on:
                    self._activation(turn)
        return End(self.lone.down, self._standing)

    @property
    def _standing(self) -> tuple[int, ...]:
        return tuple(place for place, condition in enumerate(self.mob) if not condition.down)

    @property
    def _going_on(self) -> bool:
        return not self.lone.down and bool(self._standing)

    def _activation(self, turn: Activation) -> None:
        brawl, engaged = self.brawl, turn.engaged(self._standing)
        if turn.fighter in engaged:
            self._take(turn.fighter, brawl.exchange, brawl.clash(turn, turn.fighter, engaged))
        elif turn.fighter is None and engaged:
            dose = self._take(engaged[0], brawl.dose, brawl.clash(turn, engaged[0], engaged))
            fight = self._all_at_once if brawl.all_at_once and len(engaged) > 1 else self._one_by_one
            fight(turn, engaged, dose)

    def _one_by_one(self, turn: Activation, engaged: tuple[int, ...], dose: int | None) -> None:
        brawl, shares = self.brawl, self.brawl.shares(turn, engaged, dose)
        for enemy in engaged:
            if self.lone.down:
                return
            clash = brawl.clash(turn, enemy, turn.engaged(self._standing), shares.get(enemy), dose)
            if enemy in shares:
                self._take(enemy, brawl.exchange, clash)
            else:
                self._take(enemy, brawl.reaction, clash, Aftermath())

    def _all_at_once(self, turn: Activation, engaged: tuple[int, ...], dose: int | None) -> None:
        brawl, aftermaths = self.brawl, {}
        for enemy, share in brawl.shares(turn, engaged, dose).items():
            aftermaths[enemy] = self._take(enemy, brawl.strike, brawl.clash(turn, enemy, engaged, share, dose))
        reacting = turn.engaged(self._standing)
        for enemy in reacting:
            if not self.lone.down:
                self._take(
                    enemy, brawl.reaction, brawl.clash(turn, enemy, reacting), aftermaths.get(enemy, Aftermath())
                )

    def _take(self, enemy: int, *step: Any) -> Any:
        """Play a step between the lone fighter and one of the mob, and give its value."""
        brawl = self.brawl
        value, played = self.dice.play(brawl.by_side(self.lone, self.mob[enemy]), *step)
        self.lone, self.mob[enemy] = brawl.by_side(*played.conditions)
        places: Any = (0, 1 + enemy) if brawl.lone_attacks else (enemy, len(self.mob))
        for line in played.lines:
            self.lines.append(line._replace(exchange=self.rounds, who=None if line.who is None else places[line.who]))
        return value
