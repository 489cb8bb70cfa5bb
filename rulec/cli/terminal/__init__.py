"""Output, prompts and options that the commands share."""
