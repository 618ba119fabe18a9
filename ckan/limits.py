from specr.config import setting

DEADLINE_SECONDS = setting(
    "SPECR_CKAN_DEADLINE_SECONDS", 20.0, "Seconds that one operation may spend on a portal, retries included."
)
RETRIES = setting("SPECR_CKAN_RETRIES", 2, "Further tries after a portal is busy or drops a connection.")
MAX_REPLY_MB = setting("SPECR_CKAN_MAX_REPLY_MB", 40, "Largest reply read from a portal, once decompressed.")
CACHE_SECONDS = setting(
    "SPECR_CKAN_CACHE_SECONDS", 60, "Seconds that a portal's answer is reused; 0 for never."
)
CACHE_MB = setting("SPECR_CKAN_CACHE_MB", 32, "Memory that each process spends on portals' answers.")
PROBE_DAYS = setting(
    "SPECR_CKAN_PROBE_DAYS", 7, "Days that SpecR remembers which boolean queries a portal supports."
)
MAX_QUERY_LENGTH = setting(
    "SPECR_CKAN_MAX_QUERY_LENGTH", 4000, "Most characters in a portal query or filter."
)
MAX_QUERY_TERMS = setting(
    "SPECR_CKAN_MAX_QUERY_TERMS", 250, "Most words and phrases in a portal query or filter."
)
MAX_QUERY_DEPTH = setting(
    "SPECR_CKAN_MAX_QUERY_DEPTH", 20, "Most levels of brackets in a portal query or filter."
)
MAX_LISTED = setting(
    "SPECR_CKAN_MAX_LISTED",
    10_000,
    "Most datasets listed for one organisation or group.",
)
MAX_TOOL_CHARACTERS = setting(
    "SPECR_CKAN_MAX_TOOL_CHARACTERS", 50_000, "Characters in the answer of a ckan_* tool. REST is never cut."
)
MAX_FILE_MB = setting(
    "SPECR_CKAN_MAX_FILE_MB", 150, "Largest file of a resource that is downloaded to be queried."
)
FILE_CACHE_SECONDS = setting(
    "SPECR_CKAN_FILE_CACHE_SECONDS", 300, "Seconds that a resource's file is reused."
)
FILE_CACHE_MB = setting(
    "SPECR_CKAN_FILE_CACHE_MB", 1000, "Disk space for resources' files and the tables read from them."
)
LOAD_SECONDS = setting(
    "SPECR_CKAN_LOAD_SECONDS", 120.0, "Seconds allowed for reading a downloaded file as a table."
)
SQL_SECONDS = setting("SPECR_CKAN_SQL_SECONDS", 10.0, "Seconds allowed for one query on a resource's file.")
TABLE_MEMORY_MB = setting(
    "SPECR_CKAN_TABLE_MEMORY_MB", 2000, "Memory for the process that reads or queries one file."
)
TABLES_AT_ONCE = setting(
    "SPECR_CKAN_TABLES_AT_ONCE", 2, "Files that are read or queried at once, by all processes together."
)
