"""Rerun both papers' experiments and judge their claims."""
