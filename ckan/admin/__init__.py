from ckan.admin import portals  # noqa: F401
