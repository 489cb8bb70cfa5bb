"""Draws that anyone can check: making them, listing them and verifying them."""
