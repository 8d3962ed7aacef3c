"""The studies that the notebooks call, such as `studies.Charge(...)`. Each is imported when first used."""

import importlib
import pkgutil
from typing import Any

import melee.present.studies
from melee.engine.errors import unknown

_MODULES = {
    module.name.title().replace("_", ""): module.name for module in pkgutil.iter_modules(melee.present.studies.__path__)
}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(unknown("study", name, _MODULES))
    return getattr(importlib.import_module(f"melee.present.studies.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
