"""The logic of each notebook. `melee.studies.StrikeOrBlock` is the class of that name in `strike_or_block.py`."""
