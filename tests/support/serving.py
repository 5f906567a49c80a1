"""The real service on a loopback port, in a thread of the test's process."""

import itertools
from contextlib import contextmanager
from threading import Thread

import httpx

from croupier.interfaces.service.server import Server, listen
from croupier.interfaces.service.service import Options, Service

_keys = itertools.count(1)


class Client(httpx.Client):
    def do(self, name, /, key=None, **fields):
        headers = {"Idempotency-Key": key or f"key-{next(_keys)}"}
        return self.post(f"/v1/commands/{name}", json=fields, headers=headers)


class Served:
    def __init__(self, service, url):
        self.service, self.url, self.clients = service, url, []

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        # Loading certificates, which plain HTTP never uses, would take most of a test's time.
        client = Client(
            base_url=self.url, headers=headers, timeout=60, trust_env=False, verify=False
        )
        self.clients.append(client)
        return client


@contextmanager
def serving(casino, **options):
    """Serves the casino, and closes it. For a house, give it ``house.reopen()``."""
    with casino, listen("127.0.0.1", 0) as listener:
        service = Service(casino, Options(**{"verify_hours": 0, "ends_days": False, **options}))
        server = Server(service)
        served = Served(service, f"http://127.0.0.1:{listener.getsockname()[1]}")
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield served
        finally:
            for client in served.clients:
                client.close()
            server.should_exit = True
            thread.join()
