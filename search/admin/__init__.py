from search.admin import (  # noqa: F401
    glossary,
    owners,
    specs,
    urls,
)
