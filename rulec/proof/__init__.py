"""Proves claims about the rules, or looks for the games that break them."""
