"""Filling in admin's forms as a browser would."""

from lxml import html


def open_form(client, path):
    """What the page's form would send if it were saved as it is."""
    response = client.get(path)
    assert response.status_code == 200
    form = html.fromstring(response.content.decode()).xpath("//main//form[@method='post']")[0]
    values = {}
    for name, value in form.form_values():
        values.setdefault(name, []).append(value.removeprefix("\n"))
    return values


def save(client, path, **changes):
    """Open the form, change some fields and save it. An empty list clears a checkbox."""
    return client.post(path, open_form(client, path) | changes)
