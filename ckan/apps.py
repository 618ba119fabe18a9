from django.apps import AppConfig


class CkanConfig(AppConfig):
    name = "ckan"
    verbose_name = "Open data"
