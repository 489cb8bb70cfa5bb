"""Proves or refutes claims about definitions, by translating them for Z3."""
