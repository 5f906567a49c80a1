"""A small witness on a loopback port, which a test can make misbehave."""

import secrets
from base64 import b64decode
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread

from croupier.infrastructure.crypto.checkpoints import parse_note, split_note
from croupier.infrastructure.crypto.cosignatures import Cosigner
from croupier.infrastructure.crypto.merkle import verify_consistency

#: 2026-03-15 00:00:00 UTC.
TIME = 1_773_532_800


class MockWitness:
    """``answer`` takes the handler and the honest answer's function, and gives (status, body)."""

    def __init__(self, name, time=TIME):
        self.name, self.time = name, time
        self.cosigner = Cosigner(f"witness.example/{name}", secrets.token_bytes(32))
        self.seen, self.requests, self.ended = {}, [], Event()
        self.says_size, self.fork_status = True, 422
        self.answer = lambda handler, honest: honest()
        self._lock, witness = Lock(), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                assert self.path == "/prefix/add-checkpoint"
                text = self.rfile.read(int(self.headers["Content-Length"])).decode()
                witness.requests.append(text)
                with suppress(OSError):
                    if answer := witness.answer(self, lambda: witness.judge(text)):
                        self.send_response(answer[0])
                        self.send_header("Content-Length", str(len(answer[1])))
                        self.send_header("Location", "/elsewhere")
                        self.end_headers()
                        self.wfile.write(answer[1])

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.line = (
            f"witness {name} {self.cosigner.key} "
            f"http://127.0.0.1:{self._server.server_port}/prefix/\n"
        )

    def judge(self, text):
        head, note = text.split("\n\n", 1)
        old, *proof = head.removeprefix("old ").split("\n")
        new, (body, signatures) = parse_note(note), split_note(note)
        if new.origin not in dict(signatures):
            return 403, b""
        with self._lock:
            size, root = self.seen.get(new.origin, (0, b""))
            if int(old) != size:
                return 409, b"%d\n" % size if self.says_size else b""
            steps = list(map(b64decode, proof))
            if size and not verify_consistency(size, new.size, root, new.root, steps):
                return self.fork_status, b"%d\n" % size
            self.seen[new.origin] = new.size, new.root
        return 200, self.cosigner.cosign(body, self.time).encode()

    def always(self, status, body=b""):
        self.answer = lambda handler, honest: (status, body)

    def behave(self):
        self.answer = lambda handler, honest: honest()

    def stop(self):
        self.ended.set()
        self._server.shutdown()
        self._server.server_close()
