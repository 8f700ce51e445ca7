"""The visitor's table: choosing it, showing how it was read, keeping it and letting it go."""
