"""The claims that each game's authors make. A file here is named after a game, and its `claims()` checks them."""
