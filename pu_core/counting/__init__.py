"""Estimates of how many positives are hidden among unlabelled rows."""
