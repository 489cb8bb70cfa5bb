"""Reads a product's checklist, as its maker or a collector lays it out."""
