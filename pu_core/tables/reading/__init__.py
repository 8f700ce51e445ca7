"""Find the table in a grid of cells, and type its columns."""
