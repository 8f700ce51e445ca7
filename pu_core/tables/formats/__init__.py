"""Each format gives a grid of cells, and the values of those whose type the file records."""
