"""The rulebook. `compose` turns a version into a `document`, and each format renders that."""
