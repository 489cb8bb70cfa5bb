"""Renderers of a `document`: plain text, Markdown, a site and a PDF."""
