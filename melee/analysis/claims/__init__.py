"""What the claims of every game share. A game's own are in its `analysis/claims.py`, whose `claims()` checks them."""
