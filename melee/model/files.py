"""Turning a user's file into text or settings."""

import codecs
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from melee.engine import limits
from melee.engine.errors import MeleeError, unknown
from melee.model.cells import excerpt, key

# Turning a user's file into text or settings.


TEXT = (".csv", ".tsv", ".txt")
NOT_UNICODE = "windows-1252"
_SLASHES = 'Write a path with forward slashes, such as "my-gang/fighters.csv".'
_TOML_SLIPS = {
    r"[^\S \t]|[\u200b\ufeff]": "It holds a no-break or invisible space. Delete its spaces, and type them again.",
    r"\\": _SLASHES,
    r"^\s*```": "Delete this line, which came with the pasted text.",
}


def cannot_read(path: Path | str, *problems: str) -> MeleeError:
    return MeleeError("\n  ".join([f"Cannot read {path}:", *problems]))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        advice = "Check the file's name and place." + f" {_SLASHES}" * (not str(path).isprintable())
        raise cannot_read(path, f"{getattr(error, 'strerror', error)}. {advice}") from None
    if len(data) > limits.FILE_BYTES:
        raise cannot_read(path, f"It is past the limit of {limits.FILE_BYTES // 10**6} MB. Split it, or trim it.")
    return data


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def encoding_of(data: bytes) -> str:
    """Unicode tells itself apart. Anything else is taken as Windows-1252, and never guessed at."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    is_utf_8 = data.startswith(codecs.BOM_UTF8) or data.decode(errors="ignore").encode() == data
    return "utf-8-sig" if is_utf_8 else NOT_UNICODE


def decoded(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252, as spreadsheets and editors save it."""
    text = data.decode(encoding_of(data), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        number = re.search(r"at line ([0-9]+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1]
        usual = (
            'Write each setting once, as name = value, with text in straight quotes ("like this") and 0.5 for a half.'
        )
        advice = next((advice for slip, advice in _TOML_SLIPS.items() if re.search(slip, line)), usual)
        raise cannot_read(path, f"{error}: {excerpt(line)}".removesuffix(": "), advice) from None


# What the TOML files share: names in any letter case, and a format number.


def spelt(typed: str) -> str:
    return key(typed).replace("-", "_").replace(" ", "_")


def keyed(table: Mapping[str, Any], known: Iterable[str], kind: str) -> dict[str, Any]:
    """A table with each of its names spelt as in `known`."""
    names, found = {spelt(name): name for name in known}, {}
    for typed, value in table.items():
        if (name := names.get(spelt(typed))) is None:
            raise MeleeError(unknown(kind, typed, names.values()))
        if name in found:
            raise MeleeError(f"{name} is set twice. Keep one of them.")
        found[name] = value
    return found


def check_format(table: Mapping[str, Any], newest: int) -> None:
    if str(table.get("format", newest)) not in map(str, range(1, newest + 1)):
        raise MeleeError(f"It is in format {table['format']}. Update melee-notebooks, or type format = {newest}.")
