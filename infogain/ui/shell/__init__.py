"""What surrounds every page: navigation, the sidebar, and opening files."""
