"""Code that belongs to neither paper: paths, progress, sampling and saving."""
