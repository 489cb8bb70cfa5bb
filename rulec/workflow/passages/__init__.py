"""Holds the words of a draft's book against its logic."""
