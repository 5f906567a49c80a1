"""Identity providers on loopback, and staff who sign in through one."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

from joserfc import jwt
from joserfc.jwk import ECKey

from croupier.application import commands as c
from support.outside import REPOSITORY

ISSUER = "https://provider.invalid"
CLIENT, SECRET = "croupier-console", "simulated-client-secret"


def link(house, session, subject, issuer=ISSUER):
    house.administrator.do(c.LinkIdentity(staff=session.name, subject=subject, issuer=issuer))


def via_provider(house, session, issuer=ISSUER):
    """The same member of staff, signed in with an identity whose subject is ``id-of-S4``."""
    for person in (house.administrator, session):
        subject = f"id-of-{person.name}"
        if not house.casino.link_of(issuer, subject):
            link(house, person, subject, issuer)
        signed_in = house.casino.sign_in_from_provider(issuer, subject)
    return signed_in


def configure(monkeypatch, issuer):
    for name, value in {"ISSUER": issuer, "CLIENT_ID": CLIENT, "CLIENT_SECRET": SECRET}.items():
        monkeypatch.setenv(f"CROUPIER_OIDC_{name}", value)


@contextmanager
def real_provider():
    """npm's oidc-provider. Gives its issuer, and a function that registers the console."""
    folder = REPOSITORY / ".build" / "provider"
    assert shutil.which("node") and folder.exists(), "let ./run test --all install the provider"
    command = ["node", Path(__file__).with_name("provider") / "provider.mjs"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, text=True, **pipes) as process:

        def register(console):
            client = {"client_id": CLIENT, "client_secret": SECRET}
            client["redirect_uris"] = [f"{console}/sign-in/callback"]
            print(json.dumps(client), file=process.stdin, flush=True)
            assert "ready\n" in process.stdout

        try:
            yield process.stdout.readline().strip(), register
        finally:
            process.terminate()


class _Answers(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server.issuer
        endpoints = {name: f"{issuer}/{name}" for name in ("authorization_endpoint", "jwks_uri")}
        self.answer(
            {"keys": [self.server.key.as_dict(private=False)]}
            if self.path == "/jwks_uri"
            else {"issuer": issuer, "token_endpoint": f"{issuer}/token", **endpoints}
            | {"id_token_signing_alg_values_supported": ["ES256"]}
        )

    def do_POST(self):
        server, now = self.server, int(time.time())
        server.asked = self.rfile.read(int(self.headers["Content-Length"])).decode()
        claims = {"iss": server.issuer, "aud": CLIENT, "iat": now, "exp": now + 600} | server.claims
        claims = {name: value for name, value in claims.items() if value is not None}
        token = jwt.encode({"alg": "ES256", "kid": "1"}, claims, server.signing_key)
        self.answer({"access_token": "simulated", "token_type": "Bearer", "id_token": token})

    def answer(self, body):
        self.send_response(503 if self.server.is_down else 200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *line):
        pass


def new_key():
    return ECKey.generate_key("P-256", {"kid": "1"})


@contextmanager
def scripted_provider():
    """For answers that no real provider gives: its ID token holds whatever ``claims`` says."""
    with HTTPServer(("127.0.0.1", 0), _Answers) as server:
        server.issuer, server.is_down = f"http://127.0.0.1:{server.server_port}", False
        server.key = server.signing_key = new_key()
        thread = Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
