"""Tells rules, changes and cases in the game's English, from the IR and the ruleset's phrases."""
