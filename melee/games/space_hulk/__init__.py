"""Space Hulk: one close assault, in the first edition, the third, and the fan-made XT."""
