"""Runs compiled rules: the fold over a game's facts, with its trace and its rulings."""
