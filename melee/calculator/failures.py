"""What the page says when a question can't be answered."""

import re

from melee.engine import MeleeError

_ON_THE_PAGE = {
    r'Give the game "([^"]+)", as in --game \1': r'Pick \1 under "Game", and open the file again',
    r"Add the column (\S+) to its row, or use \S+": r'Give it its \1 under "Change its stats, weapons or skills".',
    r"List one fighter on either side": 'Set "Attackers" or "Defenders" to 1',
    r"Leave out charging=False": 'Set "charging" to yes under "This rule\'s options"',
    r"For an estimate, use melee.*?\. ": "",
    r"^(attacker|defender)_hits: (.*) Type no": r'\2 Under "The hits in hand", pick no',
    r"Type them like attacker_hits=.*": 'Pick them under "The hits in hand".',
    r"^turn: (.*) Type ": r'\1 Under "Whose move", pick ',
    r"Type turn=": 'Under "Whose move", pick ',
    r"For the next exchange, add 1 to earlier_exchanges": 'Pick a later one under "Which exchange"',
}
"""Where the package's advice names an argument or a flag, the page's names a control."""


def explain(error: Exception) -> str:
    """Our usual message or, for what only a browser lacks, its name."""
    cause = error.__cause__ or error
    if isinstance(cause, ModuleNotFoundError):
        library = str(cause.name).partition(".")[0]
        return f"It needs {library}, which this page can't run. The Python package melee-notebooks can answer it."
    if isinstance(cause, MemoryError):
        return "This is too big for a browser's memory. Lower the attacks, or ask for one exchange."
    message = str(error) if isinstance(error, MeleeError) else f"Something went wrong: {type(error).__name__}: {error}"
    for advice, on_the_page in _ON_THE_PAGE.items():
        message = re.sub(advice, on_the_page, message)
    return message[:1].upper() + message[1:]
