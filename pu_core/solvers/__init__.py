"""Solvers for the linear SVM with one penalty for each class."""
