"""Splits a file's lines into sections, and accounts for what stands outside them."""
