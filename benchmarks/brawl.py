"""A champion against a mob of gangers, to the finish. Each figure is the first call in a new process."""

from timing import alone, peak_megabytes, timed

CHAMPION, GANGER = "Goliath Stimmer", "Orlock Gunner"
TARGETS = {3: 1, 4: 10}
"""The most seconds for a mob of each size."""
MEGABYTES = 1024


def measure(ruleset, size):
    import melee

    roster = melee.load_fighters("necromunda")
    champion, mob = [roster[CHAMPION]], [roster[GANGER]] * size
    seconds, _ = timed(lambda: melee.brawl(champion, mob, ruleset, rounds="finish"))
    return seconds, peak_megabytes()


if __name__ == "__main__":
    import melee

    print(f"{CHAMPION} charges a mob of {GANGER}")
    print(f"{'ruleset':<18}{'mob':>4}{'seconds':>9}{'of target':>11}{'peak MB':>9}")
    missed = []
    for ruleset in melee.rulesets("necromunda")["name"]:
        for size, target in TARGETS.items():
            seconds, megabytes = alone(measure, ruleset, size)
            print(f"{ruleset:<18}{size:>4}{seconds:>9.2f}{seconds / target:>11.0%}{megabytes:>9.0f}")
            if seconds > target or megabytes > MEGABYTES:
                missed.append(f"{ruleset} against {size}")
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
