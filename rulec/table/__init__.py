"""The dealer's table: a local web page on a game file, and an overlay for the stream.

Nothing here knows a game. Forms come from a ruleset's inputs, and the board from its widgets.
"""
