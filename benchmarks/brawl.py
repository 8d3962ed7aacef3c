"""A champion against a mob, to the finish: all at once, and as a queue.

    uv run python benchmarks/brawl.py

Every timing is the first call in a new process, after the imports, in CPU seconds.
"""

from timing import alone, peak_megabytes, timed

CHAMPION, GANGER = "Goliath Stimmer", "Orlock Gunner"


def measure(ruleset, size, queue=False):
    """No two of a queue are alike, so that they share no duel."""
    import melee

    roster, brawl, rules = melee.load_fighters("necromunda"), melee.brawl, melee.ruleset(ruleset)
    mob = [roster[GANGER].replace(name=f"Ganger {place}" if queue else GANGER) for place in range(size)]
    seconds, _ = timed(lambda: brawl([roster[CHAMPION]], mob, rules, rounds="finish", queue=queue))
    return seconds, peak_megabytes()


if __name__ == "__main__":
    import melee

    for ruleset in melee.rulesets("necromunda")["name"]:
        (three, _), (four, megabytes) = (alone(measure, ruleset, size) for size in (3, 4))
        print(f"{ruleset}: {three:.2f} s against three, {four:.2f} s and {megabytes:.0f} MB against four", flush=True)
    for size in (25, 50, 100):
        seconds = min(alone(measure, "necromunda-2023", size, True)[0] for _ in range(3))
        print(f"A queue of {size}: {seconds:.3f} s, or {1000 * seconds / size:.1f} ms for each", flush=True)
