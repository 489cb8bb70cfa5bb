"""Mutation testing of rule files: `python -m tests.mutation RULESET`. See docs/mutation.md."""
