"""The calculator: one HTML file that runs this package in the reader's browser. `docs/calculator.md` has its map."""
