"""Runs the rules on unknown values, which turns them into terms for Z3."""
