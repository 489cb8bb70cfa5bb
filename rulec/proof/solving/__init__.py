"""Settles one claim at one root, and finds the invariants that it may assume."""
