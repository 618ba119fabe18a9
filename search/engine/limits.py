from specr.config import setting

MAX_QUERY_CHARACTERS = setting("SPECR_MAX_QUERY_CHARACTERS", 2000, "Longest search query.")
MAX_QUERY_WORDS = setting("SPECR_MAX_QUERY_WORDS", 200, "Most words and numbers in a search query.")
MAX_OFFSET = setting("SPECR_MAX_SEARCH_OFFSET", 100_000_000, "Largest `offset` of a search.")
CACHE_MB = setting(
    "SPECR_SEARCH_CACHE_MB",
    90,
    "Megabytes of decoded index that each process keeps. Allow about 90 for each million paragraphs "
    "that are searched at once.",
)
