from typing import Any

from django.db import migrations

# Name, URL, country, language, and what differs from a stock CKAN.
PORTALS = [
    (
        "dati.gov.it",
        "https://www.dati.gov.it/opendata",
        "Italy",
        "it",
        {
            "dataset_link": "https://www.dati.gov.it/view-dataset/dataset?id={id}",
            "organization_link": "https://www.dati.gov.it/view-dataset?organization={name}",
        },
    ),
    ("ANAC", "https://dati.anticorruzione.it/opendata", "Italy", "it", {}),
    ("BDAP", "https://bdap-opendata.rgs.mef.gov.it/SpodCkanApi", "Italy", "it", {}),
    ("Regione Siciliana", "https://dati.regione.sicilia.it", "Italy", "it", {}),
    ("Open Canada", "https://open.canada.ca/data", "Canada", "en", {}),
    (
        "data.gov.uk",
        "https://data.gov.uk",
        "United Kingdom",
        "en",
        {"api_path": "/api/action", "dataset_link": "https://www.data.gov.uk/dataset/{id}/{name}"},
    ),
    (
        "opendata.swiss",
        "https://ckan.opendata.swiss",
        "Switzerland",
        "de",
        {
            "dataset_link": "https://opendata.swiss/dataset/{name}",
            "organization_link": "https://opendata.swiss/organization/{name}",
        },
    ),
    (
        "Stadt Zürich",
        "https://data.stadt-zuerich.ch",
        "Switzerland",
        "de",
        {"organization_link": "https://ckan-prod.zurich.datopian.com/organization/{name}"},
    ),
    ("GovData", "https://ckan.govdata.de", "Germany", "de", {}),
    ("data.gov.au", "https://data.gov.au/data", "Australia", "en", {}),
    ("data.gov.ua", "https://data.gov.ua", "Ukraine", "uk", {}),
    (
        "data.europa.eu",
        "https://data.europa.eu",
        "European Union",
        "en",
        {"api_path": "/api/hub/search/ckan", "dataset_link": "https://data.europa.eu/data/datasets/{id}"},
    ),
]


def register(apps: Any, schema_editor: Any) -> None:
    portal = apps.get_model("ckan", "Portal")
    # No superuser chose these, so they are held to public addresses.
    portal.objects.bulk_create(
        portal(name=name, url=url, country=country, language=language, may_be_private=False, **special)
        for name, url, country, language, special in PORTALS
    )


class Migration(migrations.Migration):
    dependencies = [("ckan", "0001_initial")]
    operations = [migrations.RunPython(register, migrations.RunPython.noop)]
