"""The rules desk at /rules, where a dealer changes the rulebook in place."""
