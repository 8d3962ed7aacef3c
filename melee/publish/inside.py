"""What runs inside a page's kernel, before the notebook's first cell and after its last."""

import sys
from collections.abc import Sequence
from typing import Any

from IPython import get_ipython
from IPython.display import JSON

from melee.model.sources import Sources


class Watch:
    """Notes the files that the notebook reads, and each new value that one of its parameters takes."""

    def __init__(self, parameters: Sequence[str]) -> None:
        self.shell: Any = get_ipython()
        self.values: dict[str, list[tuple[int, Any]]] = {name: [] for name in parameters}
        self.sources = Sources()
        self.shell.user_ns.update(exit=sys.exit, quit=sys.exit)  # IPython's own may stop the kernel before it replies
        self.shell.events.register("post_run_cell", self._after_a_cell)
        for module in ("pandas", "pandas.core.frame"):  # by name, so that a notebook without tables needs no pandas
            self.shell.display_formatter.formatters["text/html"].for_type_by_name(module, "DataFrame", _readable)
        self.sources.start()

    def _after_a_cell(self, result: Any) -> None:
        for name, history in self.values.items():
            try:
                value = _plain(self.shell.user_ns[name])
            except (KeyError, TypeError, RecursionError):
                continue
            if not history or history[-1][1] != value:
                history.append((result.execution_count, value))

    def findings(self) -> JSON:
        self.sources.stop()
        return JSON({"values": self.values, "sources": self.sources.as_json()})


def _plain(value: Any) -> Any:
    """A value as JSON holds it, with a fighter or a ruleset by its name. Anything else is a TypeError."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return value if abs(value) < float("inf") else str(value)
    if isinstance(value, list | tuple | range) and len(value) <= 1000:
        return [_plain(each) for each in value]
    if type(value) is dict:
        return {str(name): _plain(each) for name, each in value.items()}
    if hasattr(value, "game") and isinstance(getattr(value, "name", None), str):
        return f"{value.name} ({value.settings})" if getattr(value, "settings", "") else value.name
    raise TypeError


def _readable(data: Any) -> Any:
    from melee import report

    return (report.table(data) if data.columns.is_unique else data)._repr_html_()
