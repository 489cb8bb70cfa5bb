"""Runs a ruleset's examples, to test them or to learn how a draft overturns them."""
