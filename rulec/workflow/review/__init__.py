"""What a draft says and does, and whether it may be adopted."""
