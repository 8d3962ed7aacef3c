"""The public names of `melee.findings.mechwarrior`."""

from melee.findings.mechwarrior import *  # noqa: F403
from melee.findings.mechwarrior import __all__ as __all__
