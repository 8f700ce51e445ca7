"""The teaching pages and two table pictures as one file that needs no server."""
