"""Rules that a dealer builds from menus."""
