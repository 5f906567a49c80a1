"""A real PgBouncer in transaction mode, in front of the tests' server."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
from psycopg.conninfo import make_conninfo

SETTINGS = """\
[databases]
* = host={host} port={port} user={user}{password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {size}
"""


@contextmanager
def pgbouncer(url, size):
    """The URL of the same database, through ``size`` server connections."""
    with psycopg.connect(url) as direct:
        info = direct.info
        server = {"host": info.host, "port": info.port, "user": info.user}
        password, name = f" password={info.password}" * bool(info.password), info.dbname
    # A private cluster's socket may lie below folders that only root can pass through.
    folder = server["host"] if server["host"].startswith("/") and not os.geteuid() else None
    server["host"] = "/proc/self/cwd" if folder else server["host"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        listen = free.getsockname()[1]
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "install pgbouncer"
    # It refuses to run as root. The server's own account can reach a private cluster's socket.
    user = None if os.geteuid() else Path(folder).owner() if folder else "nobody"
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        file.write(SETTINGS.format(**server, password=password, listen=listen, size=size))
        file.flush()
        if user is not None:
            shutil.chown(file.name, user)
        with tempfile.TemporaryFile() as log:
            process = subprocess.Popen([program, file.name], stderr=log, user=user, cwd=folder)
            try:
                _wait_for(process, listen, log)
                yield make_conninfo(host="127.0.0.1", port=listen, dbname=name, user=server["user"])
            finally:
                process.kill()
                process.wait()
                log.seek(0)
                print(log.read().decode())  # pytest shows it if the test fails.


def _wait_for(process, port, log):
    for _ in range(600):
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        try:
            process.wait(0.05)
            break
        except subprocess.TimeoutExpired:
            continue
    log.seek(0)
    raise AssertionError(log.read().decode())
