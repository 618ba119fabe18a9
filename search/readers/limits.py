"""Limits on the files that are read, each well above real use."""

from specr.config import setting

MEGABYTE = 1024 * 1024

MAX_FILE_MB = setting("SPECR_MAX_FILE_MB", 500, "Largest file or ZIP that is imported, in megabytes.")
MAX_UNPACKED_MB = setting(
    "SPECR_MAX_UNPACKED_MB", 2000, "Most that a ZIP may unpack to, with the ZIPs inside it, in megabytes."
)
MAX_MARKUP_MB = setting(
    "SPECR_MAX_MARKUP_MB", 100, "Most text or XML in one SEC, Word or text file, in megabytes."
)
MAX_PAGES = setting("SPECR_MAX_PAGES", 25_000, "Most pages in one PDF.")
MAX_NESTING = setting("SPECR_MAX_NESTING", 100, "Deepest nesting of elements in a SEC or Word file.")
