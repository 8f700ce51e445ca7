"""Encode typed columns as the numbers that a model takes."""
