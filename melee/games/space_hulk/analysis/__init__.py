"""Questions about Space Hulk alone."""
