"""Limits on an import, each well above real use."""

import os

from specr.config import setting

MAX_FILES = setting("SPECR_MAX_FILES", 20_000, "Most files in one ZIP, with the ZIPs inside it.")
MAX_ZIP_DEPTH = setting("SPECR_MAX_ZIP_DEPTH", 3, "Deepest nesting of ZIPs; 1 allows none inside another.")
MAX_PARAGRAPHS = setting("SPECR_MAX_PARAGRAPHS", 60_000, "Most paragraphs in one section.")
READ_SECONDS = setting("SPECR_READ_SECONDS", 600, "Longest that reading one file may take.")
READ_MEMORY_MB = setting("SPECR_READ_MEMORY_MB", 4000, "Most memory for reading one file, in megabytes.")
MAX_JOB_STARTS = setting(
    "SPECR_MAX_JOB_STARTS", 25, "Times that an interrupted upload is started before it is given up."
)
WORKER_JOBS = setting("SPECR_WORKER_JOBS", 2, "Uploads that one worker imports at a time.")
WRITERS = setting(
    "SPECR_IMPORT_WRITERS", 0, "Connections on which one import writes; 0 is one for each core, up to 4."
) or min(os.cpu_count() or 1, 4)
