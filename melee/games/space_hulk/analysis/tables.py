"""The public names of `melee.findings.space_hulk`."""

from melee.findings.space_hulk import *  # noqa: F403
from melee.findings.space_hulk import __all__ as __all__
