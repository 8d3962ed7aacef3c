"""Charts, computed prose and widgets."""
