"""Django reads these in place of its own formats (FORMAT_MODULE_PATH)."""
