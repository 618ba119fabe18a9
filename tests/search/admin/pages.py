"""Reading admin's pages as a browser would."""

from django.contrib.auth.models import Permission, User
from django.test import Client
from lxml import html


def staff(name, *permissions, groups=()):
    """A logged-in client of a staff user who is no superuser."""
    user = User.objects.create(username=name, is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__in=permissions))
    user.groups.set(groups)
    client = Client()
    client.force_login(user)
    client.user = user
    return client


class Shown:
    def __init__(self, client, path, status=200, **arguments):
        response = client.get(path, arguments or None, follow=True)
        assert response.status_code == status
        self.client = client
        self.root = html.fromstring(response.content.decode())
        self.text = _words(self.root.find(".//main"))

    def texts(self, xpath):
        return [_words(element) for element in self.root.xpath(xpath)]

    def link(self, words):
        """The address of the first link in the page's own part that has these words."""
        return next(link.get("href") for link in self.root.xpath("//main//a") if words in _words(link))

    def follow(self, words):
        return Shown(self.client, self.link(words).partition("#")[0])

    def export(self):
        response = self.client.get(self.link("CSV"))
        return b"".join(response.streaming_content).decode("utf-8-sig").splitlines()


def _words(element):
    return " ".join(element.text_content().split())
