"""A book's pictures and diagrams, as SVG and in words."""
