"""The pages about buyers, and the public site."""
