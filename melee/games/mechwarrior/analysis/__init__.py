"""Questions about MechWarrior alone."""
