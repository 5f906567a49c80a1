"""A service on a loopback port, and a client of it, for the benchmarks."""

import json
import os
import secrets
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("croupier")


def environment_of(context):
    return os.environ | {
        "CROUPIER_HOME": str(context.settings.home),
        "CROUPIER_DATABASE_URL": context.database.url,
        "CROUPIER_VENUE": context.charter.name,
    }


@contextmanager
def service(environment):
    command = [PROGRAM, "serve", "--port", "0", "--verify-every", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as process:
        port = int(json.loads(process.stderr.readline())["url"].rpartition(":")[2])
        with ThreadPoolExecutor(1) as drain:
            drain.submit(lambda: sum(1 for _ in process.stderr))
            try:
                yield port
            finally:
                process.terminate()


class Client:
    def __init__(self, port, token):
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def timed(self, path, **body):
        """Returns how many milliseconds the call took, and its result."""
        headers = self.headers | {"Idempotency-Key": secrets.token_hex(8)}
        began = time.perf_counter()
        method, content = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        self.connection.request(method, f"/v1/{path}", content, headers)
        answer = self.connection.getresponse()
        content = answer.read()
        taken = 1000 * (time.perf_counter() - began)
        if answer.status != 200:
            raise RuntimeError(f"{path}: {content}")
        return taken, None if path.endswith("evidence") else json.loads(content)
