"""The console's own addresses: which page to go back to after signing in."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from fastapi import Request
from fastapi.routing import APIRoute

#: Printable ASCII without the backslash, which a browser reads as a slash.
_OWN_ADDRESS = re.compile(r"/(?!/)[!-\[\]-~]{0,2000}")


def own_address(address: str) -> str:
    """The address if it is on this site, and otherwise the overview's."""
    return address if _OWN_ADDRESS.fullmatch(address) else "/"


def _route_of(request: Request, path: str) -> APIRoute | None:
    routes: list[APIRoute] = request.app.state.get_routes
    return next((route for route in routes if route.path_regex.match(path)), None)


def is_download(request: Request, address: str) -> bool:
    """A route that sends a file says so by its function's name, which starts with ``download``."""
    route = _route_of(request, address.partition("?")[0])
    return route is not None and route.name.startswith("download")


def page_of(request: Request, address: str) -> str:
    """The address itself if it shows a page. For a form's target or a download, the page above."""
    path, _, query = address.partition("?")
    if is_download(request, path):
        query = urlencode([(name, value) for name, value in parse_qsl(query) if name != "format"])
    while path and (not _route_of(request, path) or is_download(request, path)):
        path = path.rpartition("/")[0]
    return own_address(f"{path}?{query}" if query else path)


def page_with_the_form(request: Request) -> str:
    """The page from which this form was sent."""
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return "/"
    address = f"{referrer.path}?{referrer.query}" if referrer.path else request.scope["path"]
    return page_of(request, own_address(address))
