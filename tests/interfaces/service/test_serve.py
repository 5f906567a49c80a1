"""`croupier serve` as a process, and the documents that lead to it."""

import json
import os
import re
import socket
import subprocess
import sys

import httpx
import pytest
from psycopg.conninfo import conninfo_to_dict

from croupier.application.proof import sealing
from croupier.infrastructure.local_cluster.binaries import find_binaries
from croupier.infrastructure.local_cluster.cluster import PrivateCluster
from support.cli import PROGRAM, croupier
from support.outside import REPOSITORY
from support.serving import serving


@pytest.mark.slow
def test_the_example_client_plays_each_game_and_the_service_stops_cleanly(house, tmp_path):
    (tmp_path / "tokens.json").write_text(json.dumps(house.tokens))
    command = [PROGRAM, "serve", "--port", "0", "--seal-every", "86400"]
    with subprocess.Popen(command, env=house.environment(), stderr=subprocess.PIPE) as service:
        try:
            url = json.loads(service.stderr.readline())["url"]
            client = REPOSITORY / "examples/play_over_http.py"
            played = subprocess.check_output(
                [sys.executable, client, url, tmp_path / "tokens.json"]
            )
            headers = {"Authorization": f"Bearer {house.tokens['cashier']}"}
            httpx.get(f"{url}/v1/customers?query=guest", headers=headers).raise_for_status()
            assert httpx.get(f"{url}/healthz").status_code == 200
            assert httpx.get(f"{url}/readyz").json() == {"ready": True, "faults": {}}
            metrics = httpx.get(f"{url}/metrics").text
        finally:
            service.terminate()
        logged = service.stderr.read().decode()

    assert url.startswith("http://127.0.0.1:") and service.returncode == 0
    assert [line.split()[1:3] for line in played.decode().splitlines()] == [
        [game, "settled"] for game in ("punto_banco", "chemin_de_fer", "banque")
    ]
    assert 'croupier_commands_total{command="coup.bet",outcome="done"} 3.0' in metrics
    assert float(re.search(r"(?m)^croupier_sealing_lag (.*)", metrics)[1]) > 0
    assert "croupier_projection_lag" in metrics and "croupier_command_seconds_bucket" in metrics
    lines = [json.loads(line) for line in logged.splitlines()]
    assert lines[-1]["message"] == "stopped"
    assert any(line.get("actor") == "S2" and line["status"] == 200 for line in lines)
    assert not [secret for secret in ("guest", *house.tokens.values()) if secret in logged]
    assert sealing.sealed_position(house.context) == house.context.follower.reach().head


def test_a_port_in_use_is_a_clear_error(house):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = croupier(house.environment(), "serve", "--port", port, expect=2)
    assert f"cannot listen on 127.0.0.1:{port}" in ran.err


def test_a_damaged_log_makes_the_service_unready_but_alive(house):
    house.customer()
    house.sql("UPDATE events SET tag = 'x' WHERE topic = 'account.deposited'")
    with serving(house.reopen()) as served:
        client = served.client()
        assert client.get("/healthz").status_code == 200
        served.service.workers[0].round()
        assert [client.head(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        answer = client.get("/readyz")
    assert (answer.status_code, answer.json()["faults"]["projections"]) == (503, "bad_tag")


@pytest.fixture
def empty_server(tmp_path):
    cluster = PrivateCluster(tmp_path / "server")
    yield conninfo_to_dict(cluster.start())
    cluster.stop()


@pytest.mark.slow
def test_the_docs_lead_from_an_empty_server_to_a_verified_day(empty_server, home, tmp_path):
    page = (REPOSITORY / "docs/operations/deploying.md").read_text()
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = (PROGRAM.parent, find_binaries(), os.environ["PATH"])
    environment = os.environ | {
        "PATH": os.pathsep.join(map(str, folders)),
        "CROUPIER_HOME": str(home),
        "PORT": str(port),
        "no_proxy": "127.0.0.1",
        **{f"PG{name.upper()}": str(empty_server[name]) for name in ("host", "port", "user")},
    }

    done = subprocess.run(
        ["sh", "-ec", f"trap 'kill ${{SERVICE:-}} 2>/dev/null || :' EXIT\n{script}"],
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert "Nothing is wrong" in done.stdout and "simulation" not in done.stdout
    assert re.search(r"C1 +2,000\.00", done.stdout)
    assert (tmp_path / "tables.pdf").read_bytes().startswith(b"%PDF")
