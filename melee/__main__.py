"""`python -m melee` is the `melee` command."""

from melee.cli import main

main(prog_name="melee")
