"""The web console for compliance staff."""
