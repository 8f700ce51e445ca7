"""The teaching pages as one file that needs no server."""
