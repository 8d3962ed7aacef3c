"""The design loop: what changed between two rules, why, and whether the table agrees."""
