"""Plotly figures: finished results in, a figure out."""
