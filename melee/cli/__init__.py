"""The `melee` command."""

import sys
from typing import Any

import click

import melee
from melee.cli import loop, questions, rules, site
from melee.engine.errors import MeleeError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):  # Windows would write a file or a pipe in its old code page
                stream.reconfigure(encoding="utf-8", errors="replace")
        try:
            return super().invoke(context)
        except MeleeError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(melee.__version__, prog_name="melee-notebooks")
def main() -> None:
    """Exact odds for tabletop close combat rules."""


for _module in (questions, loop, rules, site):
    for _each in vars(_module).values():
        if isinstance(_each, click.Command):
            main.add_command(_each)
