"""The console without a browser, for tests of what it refuses."""

import re
from html import unescape


def field(page, name):
    return unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])


def sign_in(client, headers=None, **form):
    csrf = field(client.get("/sign-in"), "csrf")
    return client.post("/sign-in", data={"csrf": csrf, **form}, headers=headers)


def signed_in(served, token):
    """A client, with the ``csrf`` that its forms need."""
    client = served.client()
    assert sign_in(client, token=token).status_code == 303
    client.csrf = field(client.get("/reports"), "csrf")
    return client
