"""The private cluster, on the machine's real PostgreSQL."""

import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict

from croupier.infrastructure.errors import Unavailable
from croupier.infrastructure.local_cluster import account as cluster_account
from croupier.infrastructure.local_cluster import binaries
from croupier.infrastructure.local_cluster.cluster import PrivateCluster, find_binaries

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
needs_proc = pytest.mark.skipif(not Path("/proc/self").exists(), reason="reads Linux's /proc")
STRANGER = 54321
PRELUDE = """
import os, sys, psycopg, psycopg.conninfo
from pathlib import Path
from croupier.infrastructure.cluster import PrivateCluster
if sys.argv[1]:
    uid, gid = map(int, sys.argv[1].split(":"))
    os.setgroups([]), os.setgid(gid), os.setuid(uid)
"""


def command(code, *arguments, user=None):
    """Runs code in a process of its own, and returns when its output pipes have closed."""
    ids = f"{user.pw_uid}:{user.pw_gid}" if user else ""
    words = [sys.executable, "-c", PRELUDE + code, ids, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, timeout=60, cwd="/")


def ask(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchone()[0]


def data(home):
    return home / "cluster/server/data"


def postmaster(home):
    return int((data(home) / "postmaster.pid").read_text().split()[0])


def host(url):
    return Path(conninfo_to_dict(url)["host"])


@contextmanager
def stopped_afterwards(home):
    try:
        yield home
    finally:
        PrivateCluster(home).stop()


@contextmanager
def refused(code):
    with pytest.raises(Unavailable) as raised:
        yield raised
    assert raised.value.code == code, raised.value


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    awkward = tmp_path_factory.mktemp("long") / ('it\'s, "a" $HOME é%20 ' * 8) / ("x" * 200)
    with stopped_afterwards(awkward):
        yield awkward


@pytest.fixture
def home(shared_home):
    """A running cluster under a long and awkward path, below a folder of mode 700."""
    PrivateCluster(shared_home).start()
    return shared_home


@pytest.fixture
def url(home):
    return PrivateCluster(home).start()


@pytest.fixture
def new_home(tmp_path):
    with stopped_afterwards(tmp_path / "home") as home:
        yield home


@pytest.fixture
def open_folder():
    """A folder with a short path that every user can enter."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o755)
        yield Path(name)


def test_the_url_leads_to_a_durable_utf8_database_as_a_superuser(url):
    assert ask(url, "SELECT current_database()") == "croupier"
    assert ask(url, "SHOW server_encoding") == "UTF8"
    for setting in ("is_superuser", "fsync", "synchronous_commit", "full_page_writes"):
        assert ask(url, f"SHOW {setting}") == "on"


def test_there_is_no_tcp_port(url):
    assert ask(url, "SHOW listen_addresses") == ""


def test_a_second_start_finds_the_same_server_without_the_binaries(home, url, monkeypatch):
    before = postmaster(home)
    monkeypatch.setattr(binaries, "_candidates", lambda: iter(()))

    assert PrivateCluster(home).start() == url
    assert postmaster(home) == before


def test_a_new_home_is_private_and_holds_only_the_cluster(home):
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert [entry.name for entry in home.iterdir()] == ["cluster"]


def test_stop_says_whether_it_ran_and_data_and_url_survive_it(home, url):
    cluster = PrivateCluster(home)
    with psycopg.connect(url, autocommit=True) as still_connected:
        still_connected.execute("CREATE TABLE kept AS SELECT 7 AS n")
        assert cluster.stop() is True

    assert cluster.stop() is False
    assert not host(url).is_symlink()
    assert cluster.start() == url
    assert ask(url, "SELECT n FROM kept") == 7


def test_stopping_a_cluster_that_never_was_makes_nothing(new_home):
    assert PrivateCluster(new_home).stop() is False
    assert not new_home.exists()


def test_the_server_outlives_its_command_and_lets_go_of_its_pipes(home):
    PrivateCluster(home).stop()

    done = command("os.close(0); print(PrivateCluster(Path(sys.argv[2])).start())", home)

    assert (done.returncode, done.stderr) == (0, "")
    assert ask(done.stdout.strip(), "SELECT 1") == 1


def test_the_callers_libpq_variables_redirect_nothing(home, tmp_path, monkeypatch):
    PrivateCluster(home).stop()
    strays = {"PGHOSTADDR": "no address", "PGPORT": "no port", "PGDATA": str(tmp_path)}
    for name, value in strays.items():
        monkeypatch.setenv(name, value)

    assert ask(PrivateCluster(home).start(), "SELECT current_user") == "croupier"


def test_first_starts_at_once_make_one_server(new_home):
    barrier = threading.Barrier(4, timeout=30)

    def start(_):
        barrier.wait()
        return ask(PrivateCluster(new_home).start(), "SELECT pg_postmaster_start_time()")

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(start, range(4)))) == 1


def test_a_hard_kill_with_a_busy_backend_loses_no_commit(home, url):
    busy = psycopg.connect(url, autocommit=True)
    busy.execute("CREATE TABLE committed AS SELECT 8 AS n")
    running = threading.Event()
    busy.add_notice_handler(lambda _: running.set())
    spin = """DO $$ BEGIN RAISE NOTICE 'running';
        WHILE clock_timestamp() < now() + '60 s' LOOP END LOOP; END $$"""
    with busy, ThreadPoolExecutor(1) as pool:
        orphan = pool.submit(busy.execute, spin)
        assert running.wait(30)
        os.kill(postmaster(home), signal.SIGKILL)

        assert ask(PrivateCluster(home).start(), "SELECT n FROM committed") == 8
        assert isinstance(orphan.exception(timeout=5), psycopg.OperationalError)


def test_a_reused_pid_neither_blocks_a_start_nor_gets_a_signal(home):
    cluster = PrivateCluster(home)
    files = [data(home) / "postmaster.pid", data(home).parent / ".s.PGSQL.5432.lock"]
    dead = postmaster(home)
    os.kill(dead, signal.SIGKILL)
    as_server = {"user": data(home).stat().st_uid} if os.geteuid() == 0 else {}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, **as_server) as bystander:
        for file in files:
            file.write_text(file.read_text().replace(str(dead), str(bystander.pid), 1))

        assert ask(cluster.start(), "SELECT 1") == 1
        assert cluster.stop() is True
        assert bystander.poll() is None


def test_a_half_finished_initdb_is_done_again(new_home):
    draft = new_home / "cluster/server/draft"
    (draft / "base").mkdir(parents=True)
    (draft / "PG_VERSION").write_text("15\n")

    assert ask(PrivateCluster(new_home).start(), "SELECT current_database()") == "croupier"
    assert not draft.exists()


@needs_proc
def test_a_process_that_serves_the_data_unasked_keeps_its_pid_file(home):
    PrivateCluster(home).stop()
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=data(home)) as other:
        (data(home) / "postmaster.pid").write_text(f"{other.pid}\n")
        with refused("cluster_in_use"):
            PrivateCluster(home).start()
        assert postmaster(home) == other.pid


def test_parameters_stay_out_of_the_log(home, url):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("CREATE TABLE names (name text PRIMARY KEY)")
        for failing in ("INSERT INTO names VALUES (%(n)s), (%(n)s)", "SELECT %(n)s::text::int"):
            with pytest.raises(psycopg.Error, match="Lovelace"):
                connection.execute(failing, {"n": "Lovelace"})

    log = (home / "cluster/server.log").read_text()
    assert "ready to accept connections" in log
    assert "Lovelace" not in log


def test_a_swept_away_link_is_put_back(home, url):
    host(url).unlink()

    assert PrivateCluster(home).start() == url
    assert ask(url, "SELECT 1") == 1


@pytest.mark.parametrize("foreign", [False, pytest.param(True, marks=needs_root)])
def test_a_planted_link_is_not_followed(home, url, tmp_path, foreign):
    link = host(url)
    link.unlink()
    link.symlink_to(data(home).parent if foreign else tmp_path)
    try:
        if foreign:
            os.lchown(link, STRANGER, STRANGER)
        fresh = PrivateCluster(home).start()
    finally:
        link.unlink()

    assert host(fresh) != link
    assert ask(fresh, "SELECT 1") == 1


def test_the_url_accepts_only_a_server_of_the_clusters_owner(home, url):
    assert conninfo_to_dict(url)["requirepeer"] == data(home).owner()


@needs_root
def test_an_ordinary_user_gets_a_cluster_that_root_does_not_take_over(open_folder):
    user = pwd.getpwnam("nobody")
    os.chown(open_folder, user.pw_uid, user.pw_gid)
    code = """
cluster = PrivateCluster(Path(sys.argv[2]))
try:
    with psycopg.connect(cluster.start()) as connection:
        print(connection.execute("SELECT current_database()").fetchone()[0])
finally:
    print(cluster.stop())
"""
    done = command(code, open_folder, user=user)

    assert done.stdout.split() == ["croupier", "True"], done.stderr
    with refused("cluster_not_yours"):
        PrivateCluster(open_folder).start()


@pytest.mark.slow
@needs_root
@needs_proc
def test_no_other_user_connects_even_in_an_open_home(open_folder):
    with stopped_afterwards(open_folder / "a b'c") as home:
        home.mkdir(mode=0o755)
        url = PrivateCluster(home).start()
        stand_in = pwd.getpwnam(data(home).owner())
        assert host(url) == data(home).parent
        assert ask(url, "SELECT 1") == 1

        for user in (pwd.getpwnam("nobody"), stand_in):
            for folder in (host(url), f"/proc/{postmaster(home)}/cwd/.."):
                code = "psycopg.connect(sys.argv[2], host=sys.argv[3])"
                assert "Permission denied" in command(code, url, folder, user=user).stderr
        assert stat.S_IMODE(home.stat().st_mode) == 0o755


@needs_root
def test_root_falls_back_on_a_user_namespace_and_returns_from_it(home, monkeypatch):
    probe = ["unshare", "--user", "--map-user=1", "true"]
    if not shutil.which("unshare") or subprocess.run(probe, timeout=30).returncode:
        pytest.skip("this machine allows no user namespace")
    cluster = PrivateCluster(home)
    cluster.stop()
    with monkeypatch.context() as patch:
        patch.setattr(cluster_account, "RESERVED_GROUP_IDS", ())
        assert ask(cluster.start(), "SELECT 1") == 1
        assert data(home).owner() == "root"
        assert cluster.stop() is True

    assert ask(cluster.start(), "SELECT 1") == 1
    assert data(home).owner() != "root"


@needs_root
def test_root_with_no_stand_in_is_told_what_to_do(new_home, monkeypatch):
    monkeypatch.setattr(cluster_account, "SERVICE_ACCOUNTS", ("no-such-account",))
    with refused("cluster_needs_user"):
        PrivateCluster(new_home).start()


@pytest.mark.parametrize(
    ("version", "code", "cause"),
    [
        ("99", "postgres_version_mismatch", "made by PostgreSQL 99"),
        ("", "cluster_damaged", "PG_VERSION"),
    ],
)
def test_data_that_the_binaries_cannot_read_is_left_alone(new_home, version, code, cause):
    data(new_home).mkdir(parents=True)
    (data(new_home) / "PG_VERSION").write_text(version)

    with refused(code) as raised:
        PrivateCluster(new_home).start()

    assert cause in raised.value.message
    assert (data(new_home) / "PG_VERSION").read_text() == version


def test_a_server_that_cannot_start_is_quoted(home):
    PrivateCluster(home).stop()
    settings = data(home) / "postgresql.auto.conf"
    settings.write_text("work_mem = 'plenty'\n")
    try:
        with refused("cluster_failed") as raised:
            PrivateCluster(home).start()
    finally:
        settings.write_text("")

    assert "plenty" in raised.value.message


def test_a_home_that_is_a_file_is_explained(new_home):
    new_home.touch()
    with refused("cluster_unusable"):
        PrivateCluster(new_home).start()


def test_binaries_are_chosen_by_version_in_the_order_of_path(tmp_path, monkeypatch):
    folders = {version: tmp_path.resolve() / str(version) for version in (14, 16, 17)}
    for version, folder in folders.items():
        folder.mkdir()
        for name in ("postgres", "initdb"):
            (folder / name).write_text(f"#!/bin/sh\necho '{name} (PostgreSQL) {version}.2'\n")
            (folder / name).chmod(0o755)
    monkeypatch.setattr(binaries, "PACKAGE_FOLDERS", ())
    monkeypatch.setattr(binaries, "CONDA_INSTALLS", ())
    monkeypatch.delenv("CONDA_PREFIX", raising=False)

    monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders.values())))
    assert find_binaries() == folders[16]
    assert find_binaries(17) == folders[17]

    monkeypatch.setenv("PATH", str(folders[14]))
    with refused("postgres_missing") as raised:
        find_binaries()
    assert "has version 14" in raised.value.message
