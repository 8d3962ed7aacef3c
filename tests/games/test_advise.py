"""Advice on a rolled position."""

import pytest
from support import reference

import melee
from melee import steps
from melee.design.advise import advise, read_hits
from melee.engine import Hit

KILL_TEAM, GANGS = reference("kill-team"), melee.load_fighters("necromunda")
RECRUIT = KILL_TEAM["Ref Recruit"]  # 7 Wounds, 3 dice, 2 or 3 damage
BARE = GANGS["Orlock Greenhorn"].replace(WS=3, A=2)  # S 3, T 3, 1 Wound, no armour
SISTER = GANGS["Escher Sister"]
PLAIN = Hit("critical", True), Hit("normal", False)
ARMED = tuple(
    Hit(f"{name} {kind}", kind == "critical") for name in ("Axe", "Power axe") for kind in ("critical", "hit")
)


def edges(table):
    return dict(zip(table["move"], table["edge"], strict=True))


def test_showdown_by_hand():
    # A critical wounds by itself, a normal hit on 4+, and an Injury die puts down on 4 faces of 6.
    table = advise(BARE, BARE, "showdown", "1 critical", "1 normal")
    strike, block = table.to_dict("records")
    assert (strike["kind"], strike["best"], block["kind"], block["best"]) == ("strike", True, "block", False)
    assert (strike["attacker_wins"], strike["defender_wins"]) == pytest.approx((2 / 3 * 2 / 3, 1 / 3 * 1 / 3))
    assert strike["both_down"] == pytest.approx(2 / 3 * 1 / 3)
    assert (block["both_standing"], block["gives_up"]) == pytest.approx((1, 2 / 3 - 1 / 3))


def test_a_strike_set_aside_can_be_blocked_unless_the_option_says_no():
    position = {"defender_hits": "1 critical", "attacker_strikes": "1 normal"}
    assert edges(advise(BARE, BARE, "showdown", **position)) == pytest.approx(
        {
            "strikes with Unarmed critical": 1 / 3 - 2 / 3,
            "blocks Unarmed hit with Unarmed critical (a strike set aside)": 0,
        }
    )
    assert list(advise(BARE, BARE, melee.ruleset("showdown", blocks="unspent"), **position)["kind"]) == ["strike"]


def test_the_port_by_hand_for_either_side():
    # Whoever strikes first fells the other 1 time in 3, and otherwise (2/3) takes the same strike back.
    for turn, sign in (("attacker", 1), ("Defender", -1)):
        table = advise(BARE, BARE, "kill-team-port", "1 hit", "1 hit", turn=turn)
        assert list(table["edge"]) == pytest.approx([sign * (1 / 3 - 2 / 3 * 1 / 3), 0])
        assert list(table["kind"]) == ["strike", "block"]
        assert set(table["side"]) == {turn.lower()}


def test_kill_team_by_hand():
    # With 3 Wounds left, only blocking the critical lives: the normal then does 2, and the last hit can't fell.
    table = advise(RECRUIT, RECRUIT, "kill-team", "1 critical, 1 normal", "1 critical, 1 normal", attacker_wounds=3)
    assert table["move"][0] == "blocks a critical with a critical"
    assert list(table["defender_wins"]) == [0, 1, 1, 1, 1]


def test_wounds_that_this_enemy_could_not_have_caused():
    # No sum of 2s and 3s takes 7 Wounds to 6, and two criticals then take the rest.
    assert advise(RECRUIT, RECRUIT, "kill-team", "2 criticals", defender_wounds=6)["attacker_wins"][0] == 1
    assert advise(RECRUIT, RECRUIT, "kill-team", "2 criticals")["attacker_wins"][0] == 0
    # A Flesh Wound with a Wound left: S 3 wounds T 2 on 3+.
    table = advise(BARE, BARE, "showdown", "1 hit", defender_flesh_wounds=1)
    assert table["edge"][0] == pytest.approx(4 / 6 * 4 / 6)


def test_spent_shock_cancels_nothing():
    shocker = RECRUIT.replace(traits="Shock")
    for hits, lost in (("1 critical", 0), ("1 critical, Shock spent", 1)):
        table = advise(shocker, RECRUIT, "kill-team", hits, "1 normal", attacker_wounds=1)
        assert list(table.loc[table["kind"] == "strike", "defender_wins"]) == [lost]


def test_later_exchanges_count_and_the_right_fighter_is_active_in_them():
    # Each has one sure strike an exchange, for 2 of 3 Wounds. Whoever trades strikes is finished by the next mover.
    each = RECRUIT.replace(W=3, A=1, traits="Accurate 1")
    for earlier, sign in ((0, 1), (1, -1), (2, 1)):
        table = advise(each, each, "kill-team", "1 normal", "1 normal", exchanges=2, earlier_exchanges=earlier)
        assert (list(table["kind"]), list(table["edge"])) == (["block", "strike"], [0, -sign])


@pytest.mark.parametrize("exchanges", [1, "finish"])
def test_the_best_advice_averaged_over_every_roll_is_the_duel(exchanges):
    a, b = RECRUIT.replace(W=4, A=2), RECRUIT.replace(W=3, A=1)
    edge = 0.0
    for (mine, p), (theirs, q) in ((x, y) for x in rolls(2) for y in rolls(1)):
        if any(mine.values()) or any(theirs.values()):
            edge += p * q * advise(a, b, "kill-team", mine, theirs, exchanges=exchanges)["edge"][0]
        elif exchanges == "finish":  # nothing happens, and the other fighter is active next
            edge -= p * q * melee.duel(b, a, exchanges="finish").edge
    assert edge == pytest.approx(melee.duel(a, b, exchanges=exchanges).edge, abs=1e-9)


def rolls(dice):
    """At 4+, in sixths: 1 critical, 2 normal, 3 fails."""
    counts = {
        1: {(1, 0): 1, (0, 1): 2, (0, 0): 3},
        2: {(2, 0): 1, (1, 1): 4, (1, 0): 6, (0, 2): 4, (0, 1): 12, (0, 0): 9},
    }
    return [({"critical": c, "normal": n}, ways / 6**dice) for (c, n), ways in counts[dice].items()]


def test_the_enemy_follows_the_rulesets_play():
    # An enemy that blocks cancels the second hit. One that only strikes lets it through, and falls.
    position = {"attacker_hits": "2 normal", "defender_hits": "1 normal", "defender_wounds": 4}
    strike = "strikes with a normal for 2 damage"
    assert edges(advise(RECRUIT, RECRUIT, "kill-team", **position))[strike] == 0
    assert edges(advise(RECRUIT, RECRUIT, melee.ruleset("kill-team", defender_play="strike"), **position))[strike] == 1


def test_combat_chems_allow_their_largest_pool():
    stimmer, rules = GANGS["Goliath Stimmer"], melee.ruleset("showdown", combat_chems=True)
    assert len(advise(stimmer, BARE, rules, "14 normal")) == 1  # (3 + 3) × 2 for Paired, +1 for Paired, +1 to charge
    with pytest.raises(melee.MeleeError, match="no more than 8 in all"):
        advise(stimmer, BARE, "showdown", "9 normal")


@pytest.mark.parametrize(
    ("typed", "kinds", "counts"),
    [
        ("1 critical, 2 normal", PLAIN, (1, 2)),
        ("1 Crit 2 normals", PLAIN, (1, 2)),
        ("a critical success and two normal successes", PLAIN, (1, 2)),
        ("2 crits + 1 normal hit", PLAIN, (2, 1)),
        ("3 × critical, 1 × normal", PLAIN, (3, 1)),
        (["crit", "crit", "normal"], PLAIN, (2, 1)),
        ({"critical": 0, "normal": 3}, PLAIN, (0, 3)),
        ("3 hits", PLAIN, (0, 3)),
        ("no hits", ARMED, (0, 0, 0, 0)),
        ("none", PLAIN, (0, 0)),
        (0, PLAIN, (0, 0)),
        ("1 × Axe critical, 2 × Power axe hit", ARMED, (1, 0, 0, 2)),
        ("a power crit and 2 hits with the axe", ARMED, (0, 2, 1, 0)),
    ],
)
def test_hits_as_players_type_them(typed, kinds, counts):
    assert read_hits(typed, kinds)[0] == counts


@pytest.mark.parametrize(
    ("fighter", "rules", "position", "message"),
    [
        (BARE, "batches", {"attacker_hits": "1 hit"}, 'batches has no choice.*"showdown"'),
        (BARE, melee.ruleset("showdown", from_behind=True), {"attacker_hits": "1 hit"}, "earlier_exchanges"),
        (BARE, "kill-team", {"attacker_hits": "1 hit"}, "is a necromunda fighter"),
        (BARE, "showdown", {}, "Nobody has a hit"),
        (BARE, "showdown", {"attacker_hits": "6 5 3"}, "attacker_hits: .*Dice faces"),
        (BARE, "showdown", {"attacker_hits": "-1 critical"}, "attacker_hits: "),
        (BARE, "showdown", {"attacker_hits": "1 crit, " * 500}, "longer than"),
        (BARE, "showdown", {"attacker_hits": "3 hits, 1 critical"}, "may or may not count the criticals"),
        (BARE, "showdown", {"defender_hits": "2 normal", "defender_strikes": "1 normal"}, "no more than 2 in all"),
        (BARE, "showdown", {"attacker_hits": "3 normal", "earlier_exchanges": 2}, "no more than 2 in all"),
        (BARE, "showdown", {"attacker_hits": "1 hit", "turn": "defender"}, "turn: the defender has no hit"),
        (BARE, "showdown", {"attacker_hits": "1 hit", "turn": "me"}, 'turn: .*"attacker" or "defender"'),
        (BARE, "showdown", {"attacker_hits": "1 hit", "attacker_flesh_wounds": 3}, "from 0 to 2"),
        (BARE, "showdown", {"attacker_hits": "1 hit", "earlier_exchanges": -1}, "earlier_exchanges: "),
        (BARE, "kill-team-port", {"attacker_hits": "1 hit", "attacker_strikes": "1 hit"}, "in defender_wounds"),
        (SISTER, "showdown", {"attacker_hits": "1 critical"}, 'which weapon.*"Chainsword" or "Laspistol"'),
        (SISTER, "showdown", {"attacker_hits": "1 chainsord hit"}, 'Did you mean "Chainsword"'),
        (SISTER, "showdown", {"attacker_hits": "2 Laspistol hits"}, "1 × Laspistol hit"),
        (RECRUIT, "kill-team", {"attacker_hits": "1 hit", "defender_wounds": 0}, "defender_wounds: .*from 1 to 7"),
        (RECRUIT, "kill-team", {"attacker_hits": "1 hit", "attacker_flesh_wounds": 1}, "this game has none"),
        (RECRUIT, "kill-team", {"attacker_hits": "1 hit, Shock spent"}, "names no kind of hit"),
    ],
)
def test_a_bad_position_says_what_to_type(fighter, rules, position, message):
    with pytest.raises(melee.MeleeError, match=message):
        advise(fighter, fighter, rules, **position)


def test_a_hurt_start_is_kept_unless_other_wounds_are_typed():
    scarred = BARE.starting_with(flesh_wounds=1)  # S 3 wounds T 2 on 3+
    assert advise(BARE, scarred, "showdown", "1 hit")["edge"][0] == pytest.approx(4 / 6 * 4 / 6)
    assert advise(BARE, scarred, "showdown", "1 hit", defender_flesh_wounds=0)["edge"][0] == pytest.approx(1 / 3)
    assert advise(RECRUIT, RECRUIT.starting_with(wounds=6), "kill-team", "2 criticals")["attacker_wins"][0] == 1


@pytest.mark.parametrize(("name", "fighter"), [("showdown", SISTER), ("kill-team-port", BARE), ("kill-team", RECRUIT)])
def test_a_copy_of_a_shipped_rule_gets_its_advice(name, fighter):
    shipped = melee.ruleset(name)
    copy = steps.ruleset(
        "copy", game=fighter.game, options={each.name: each for each in shipped.declared}, parts=dict(shipped.parts)
    )(lambda bout: shipped.exchange(bout))
    hits = "1 Chainsword critical, 1 Laspistol hit" if fighter is SISTER else "1 critical, 1 normal"
    position = {"attacker_hits": hits, "defender_hits": hits, "exchanges": 2, "earlier_exchanges": 1}
    expected = edges(advise(fighter, fighter, name, **position))
    assert edges(advise(fighter, fighter, copy, **position)) == pytest.approx(expected)


def test_a_derived_rule_is_advised_by_its_own_parts():
    # Every hit wounds on 2+, and the defender moves first.
    mine = steps.derive("kill-team-port", "mine", wound_table=lambda *_: 2, order=lambda bout: bout.passive)
    table = advise(BARE, BARE, mine, "1 hit", "1 hit")
    fells = 5 / 6 * 4 / 6
    assert set(table["side"]) == {"defender"}
    assert list(table["edge"]) == pytest.approx([-(fells - (1 - fells) * fells), 0])


def test_where_dice_settle_who_moves_first_the_turn_must_be_typed():
    def toss(bout):
        return steps.chance("Toss", {steps.ATTACKER: 0.5, steps.DEFENDER: 0.5})

    mine = steps.derive("kill-team-port", "mine", order=toss)
    with pytest.raises(melee.MeleeError, match='Type turn="attacker"'):
        advise(BARE, BARE, mine, "1 hit", "1 hit")
    assert advise(BARE, BARE, mine, "1 hit", "1 hit", turn="attacker")["edge"][0] == pytest.approx(1 / 9)


def port_with(more):
    port = melee.ruleset("kill-team-port")
    rule = steps.ruleset("mine", options=steps.play_options(), parts=dict(port.parts))
    return rule(lambda bout: more(bout, port.exchange))


def test_a_rule_that_counts_exchanges_is_advised_for_the_right_one():
    # From the third exchange on nobody fights, so a block in the second ends it all at 0.
    mine = port_with(lambda bout, port: port(bout) if bout.number < 3 else steps.say(None, "They rest"))
    table = advise(BARE, BARE, mine, "1 hit", "1 hit", exchanges=5, earlier_exchanges=1)
    assert list(table["edge"]) == pytest.approx([-1 / 9, 0])


@pytest.mark.parametrize(
    "more",
    [
        lambda bout, port: steps.in_order(steps.damage(bout, bout.passive, 1), port(bout)),
        lambda bout, port: steps.in_order(port(bout), steps.damage(bout, bout.passive, 1)),
        lambda bout, port: steps.in_order(port(bout), port(bout)),
        lambda bout, port: steps.in_order(
            port(bout), steps.choose(bout.active, rest=None, kick=steps.damage(bout, bout.passive, 1))
        ),
    ],
)
def test_a_rule_that_does_more_than_take_turns_gets_no_advice(more):
    with pytest.raises(melee.MeleeError, match="does more in an exchange"):
        advise(BARE, BARE, port_with(more), "1 hit", "1 hit")


def test_a_house_rule_with_no_turns_is_refused():
    mine = steps.house_rule("mine")(lambda bout: steps.strike_and_react(bout, bout.active))
    with pytest.raises(melee.MeleeError, match="mine has no choice of strike or block"):
        advise(BARE, BARE, mine, "1 hit")
