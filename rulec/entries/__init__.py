"""Turns what people type, and the rows of their spreadsheets, into facts."""
