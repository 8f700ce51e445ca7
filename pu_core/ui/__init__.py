"""Streamlit widgets and browser components that the pages share."""
