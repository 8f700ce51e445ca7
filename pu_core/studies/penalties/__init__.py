"""Compare the three rules for C+ and C− on a user's table."""
