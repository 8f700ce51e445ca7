"""Everything that needs Streamlit or a browser: a folder for each page, and the kit they share."""
