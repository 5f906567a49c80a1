"""A real witness on a loopback port, and a made-up log to show it."""

import json
import subprocess
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import httpx

from croupier.application.witness.witness import Witness
from croupier.infrastructure.crypto.checkpoints import Checkpoint, Signer, origin_of
from croupier.infrastructure.crypto.merkle import leaf_hash
from croupier.interfaces.service.server import listen
from croupier.interfaces.witness.server import WitnessServer
from support import naive_tree
from support.cli import PROGRAM, croupier

NAME = "regulator.example/witness"


@dataclass
class RunningWitness:
    folder: Path
    url: str
    process: subprocess.Popen | None = None

    @property
    def witness(self):
        return Witness(self.folder)

    def run(self, *arguments, expect=0):
        """A subcommand of ``croupier witness``, with no setting but the folder."""
        environment = {"CROUPIER_WITNESS_FOLDER": str(self.folder)}
        return croupier(environment, "witness", *arguments, expect=expect)

    def request(self, method, path, **options):
        return httpx.request(
            method, self.url + path, timeout=60, trust_env=False, verify=False, **options
        )

    def add(self, body):
        return self.request("POST", "/add-checkpoint", content=body)


@contextmanager
def running_witness(folder, name=NAME):
    """Serves in a thread of this process. A folder that is not there gets a new witness."""
    witness = Witness(folder) if folder.exists() else Witness.create(folder, name)
    with listen("127.0.0.1", 0) as listener:
        server = WitnessServer(witness)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield RunningWitness(folder, url)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def witness_process(folder):
    """``croupier witness serve`` in a process of its own, with an empty environment."""
    command = [PROGRAM, "witness", "serve", "--port", "0", "--folder", folder]
    with subprocess.Popen(command, env={}, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield RunningWitness(folder, json.loads(process.stderr.readline())["url"], process)
        finally:
            process.kill()


class MadeUpLog:
    """A venue's key and 100 leaves. Two logs differ only at the leaf that one has ``changed``."""

    def __init__(self, changed=None, epoch=1, venue_id="ab" * 16, secret=b"s" * 32):
        self.signer, self.origin = Signer(venue_id, secret), origin_of(venue_id, epoch)
        self.keys = f"{self.signer.key}\n"
        self.leaves = [leaf_hash(f"{n} {n == changed}".encode()) for n in range(100)]

    def note(self, size):
        return self.signer.sign(Checkpoint(self.origin, size, naive_tree.root(self.leaves[:size])))

    def request(self, old, size, proof=None):
        if proof is None:
            proof = naive_tree.subproof(old, self.leaves[:size]) if 0 < old < size else []
        lines = "".join(f"{b64encode(step).decode()}\n" for step in proof)
        return f"old {old}\n{lines}\n{self.note(size)}".encode()
