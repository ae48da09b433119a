"""The dashboard's shell, state and panels: the only Streamlit in the package."""
