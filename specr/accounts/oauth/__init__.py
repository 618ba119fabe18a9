"""OAuth for MCP connectors, on django-oauth-toolkit."""
