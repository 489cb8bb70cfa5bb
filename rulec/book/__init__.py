"""The rulebook. `compose` turns a version into a `document`, which `formats` renders."""
