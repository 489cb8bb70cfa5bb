"""Plays a draft beside the adopted version, and watches what its new logic does."""
