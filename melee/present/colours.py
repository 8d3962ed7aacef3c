"""The colours that charts and tables share."""

from collections.abc import Sequence

INK, GREY, PALE = "#222222", "#595959", "#E3E3E3"
MET, MISSED, UNJUDGED = "#E2F0DC", "#F8D7C0", "#F1F1F1"
ATTACKER_RED, DEFENDER_BLUE = "#A9373B", "#2369BD"
OUTCOMES = {
    "attacker_wins": ("Charger wins", ATTACKER_RED),
    "both_down": ("Both down", "#3B3B3B"),
    "both_standing": ("Both standing", "#D5D5D5"),
    "defender_wins": ("Defender wins", DEFENDER_BLUE),
}
"""The label and the colour of each way in which a fight can end."""
BLUE_TO_RED = (DEFENDER_BLUE, "#9BAED0", "#FAF5F5", "#D99A96", ATTACKER_RED)
WHITE_TO_PURPLE = ("#FAF5F5", "#F6B48F", "#E8664F", "#A3195B", "#4C1D4B")


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour.removeprefix("#")))


def along(scale: Sequence[str], share: float) -> str:
    """The colour that lies a share of the way, from 0 to 1, along some colours."""
    place = min(max(share, 0), 1) * (len(scale) - 1)
    step = min(int(place), len(scale) - 2)
    pairs = zip(_channels(scale[step]), _channels(scale[step + 1]), strict=True)
    return "#" + bytes(round(low + (high - low) * (place - step)) for low, high in pairs).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever is easier to read on a colour such as "#A9373B". Its contrast is at least 4.5."""
    red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in _channels(colour)[:3])
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else "#fff"
