"""What is asked of one game alone: its authors' claims, and its own tables."""
