"""Reading real gangs: the names that players use, and the files of their tools."""
