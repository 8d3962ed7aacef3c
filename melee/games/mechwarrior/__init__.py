"""MechWarrior, 3rd edition: "Optional Melee Rules", on base rules that are our assumption."""
