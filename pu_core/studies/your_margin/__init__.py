"""PMPU retraining on a table, round by round, and its comparison with other PU methods."""
