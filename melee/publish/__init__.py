"""Running notebooks, and writing their pages."""

import sys

# nbformat imports jsonschema, which spends two seconds building this optional checker of web addresses. No notebook's
# schema uses it, and None is Python's way to say that a module is not to be had.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
