from search.admin import owners, specs, urls  # noqa: F401
