"""The commands of `melee`. Each `click` command in a file here is found by itself."""
