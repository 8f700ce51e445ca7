"""Whole jobs that the pages and the command line share."""
