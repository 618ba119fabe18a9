"""The look and navigation of admin (django-unfold)."""

UNFOLD = {"SITE_TITLE": "SpecR", "SITE_HEADER": "SpecR", "SITE_URL": None}
