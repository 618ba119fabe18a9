"""Undoes what printing adds to a PDF or text file: pages, running lines, margin numbers and wrapping."""
