"""A loopback proxy which can stall, be cut, and hold a commit of PostgreSQL or its answer."""

import socket
from contextlib import suppress
from threading import Event, Thread
from typing import Literal

LOOPBACK = "127.0.0.1"
#: Before a commit, or after it but before the committer has heard.
Moment = Literal["before", "after"]

#: In PostgreSQL's protocol: ReadyForQuery outside any transaction, and the statement's text.
_IDLE, _COMMIT = b"Z\0\0\0\5I", b"COMMIT\0"


def reserve_port() -> socket.socket:
    """Keeps a port from other programs while its server is dead. The server can still bind it."""
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind((LOOPBACK, 0))
    return reserved


class Link:
    """One client's connection through the proxy."""

    def __init__(self, client: socket.socket, server: socket.socket, flowing: Event) -> None:
        self._ends, self._flowing = (client, server), flowing
        self._hold: Moment | None = None
        self._released = Event()
        self.holding = False
        for end in self._ends:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def carry(self) -> None:
        client, server = self._ends
        answers = Thread(target=self._pass_on, args=(server, client, "after", _IDLE), daemon=True)
        answers.start()
        self._pass_on(client, server, "before", _COMMIT)
        answers.join()

    def _pass_on(
        self, source: socket.socket, sink: socket.socket, moment: Moment, sign: bytes
    ) -> None:
        tail = b""
        with suppress(OSError):
            while data := source.recv(65536):
                seen = tail + data
                if self._hold == moment and sign in seen:
                    self.holding = True
                    self._released.wait()
                tail = seen[1 - len(sign) :]
                self._flowing.wait()
                sink.sendall(data)
        self._flowing.wait()
        self.cut()

    def hold(self, moment: Moment) -> None:
        """Keep back the next COMMIT, or the answer that ends the current transaction."""
        self._released.clear()
        self.holding, self._hold = False, moment

    def release(self) -> None:
        self._hold = None
        self._released.set()

    def cut(self) -> None:
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self.release()


class Line:
    """The proxy. It listens on ``port``, and forwards each connection to the server."""

    def __init__(self, server_port: int) -> None:
        self._server_port = server_port
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        #: By the port that PostgreSQL shows as a session's ``client_port``.
        self.links: dict[int, Link] = {}
        self._flowing = Event()
        self.resume()
        Thread(target=self._accept, daemon=True).start()

    def stall(self) -> None:
        """Pass nothing on, not even that an end has closed, as a broken network would."""
        self._flowing.clear()

    def resume(self) -> None:
        self._flowing.set()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        address = (LOOPBACK, self._server_port)
        with client, suppress(OSError), socket.create_connection(address) as server:
            port = server.getsockname()[1]
            self.links[port] = Link(client, server, self._flowing)
            self.links[port].carry()
            del self.links[port]

    def close(self) -> None:
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.resume()
        for link in list(self.links.values()):
            link.cut()
