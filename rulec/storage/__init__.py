"""Game files. Every name and key that these modules write is part of a released format."""
