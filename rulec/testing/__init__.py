"""Tests, compares and simulates rulesets from their rule files alone."""
