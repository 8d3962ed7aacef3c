"""Prints the catalogue of the folder that it is run in. The page's builder runs it in a copy of what the page holds."""

import json
import sys
from contextlib import redirect_stdout

from melee.calculator import service
from melee.engine import MeleeError

try:
    with redirect_stdout(sys.stderr):  # a house rule's file may print
        found = service.catalogue()
except MeleeError as error:
    sys.exit(str(error))
print(json.dumps(found))
