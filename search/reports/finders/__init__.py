"""Pure functions from a section's tree to what the reports list. No Django here."""
