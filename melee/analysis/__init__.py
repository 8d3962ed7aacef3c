"""Questions about fights, answered as results and DataFrames."""
