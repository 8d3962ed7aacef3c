"""What the page says when a question can't be answered."""

from melee.engine import MeleeError

_LIBRARIES = {"scipy": "SciPy", "python_calamine": "python-calamine"}


def explain(error: Exception) -> str:
    """Our usual message or, for what only a browser lacks, its name."""
    cause = error.__cause__ or error
    if isinstance(cause, ModuleNotFoundError):
        library = (cause.name or "").partition(".")[0]
        return (
            f"This is left out: it needs {_LIBRARIES.get(library, library)}, which this page can't run. The Python "
            "package melee-notebooks can answer it."
        )
    if isinstance(cause, MemoryError):
        return "This is too big for a browser's memory. Lower the attacks, or ask for one exchange."
    return str(error) if isinstance(error, MeleeError) else f"Something went wrong: {type(error).__name__}: {error}"
