"""./run, in a scratch checkout, with Python's installers and the package manager faked."""

import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from sys import executable

import pytest

REAL_TOOLS = ("cat", "cksum", "cp", "dirname", "env", "id", "mkdir", "readlink", "rm")
FAKES = {
    "python3": """
        case "$*" in
            *"-m venv"*) echo venv >>"$STATE/calls"; mkdir -p "$4/bin"
                cp "$0" "$4/bin/python"; cp "$STATE/bin/croupier" "$STATE/bin/pytest" "$4/bin" ;;
            *"-m pip"*) for last; do :; done
                echo chatter; echo "pip ${last##*/}" >>"$STATE/calls"; [ ! -e "$STATE/offline" ] ;;
            *find_binaries*) [ -e "$STATE/postgres" ] || exit 3 ;;
            *ensurepip*) ;;
            *) exec "$REAL_PYTHON" "$@" ;;
        esac""",
    "apt-get": """
        echo chatter; echo "apt-get $1" >>"$STATE/calls"
        [ ! -e "$STATE/offline" ] && : >"$STATE/postgres" """,
    "chromium": "",
    "pgbouncer": "",
    "etcd": "",
    "patroni": "",
    "haproxy": "",
    "node": "",
    "npm": 'echo chatter; echo "npm $1" >>"$STATE/calls"; [ ! -e "$STATE/offline" ]',
    "fc-list": "echo a font",
    "sudo": 'exec "$@"',
    "croupier": 'pwd; printf "%s\\n" "$@"; exit 7',
    "pytest": 'printf "%s\\n" "$@"',
}
FIRST_SET_UP = ["venv", "pip run.txt", "pip a checkout"]


class Machine:
    def __init__(self, state):
        self.state = state
        self.checkout = state / "a checkout"
        (self.checkout / "requirements").mkdir(parents=True)
        for name in ("pyproject.toml", "requirements/run.txt", "requirements/dev.txt"):
            (self.checkout / name).touch()
        self.provider = self.checkout / "tests/support/provider"
        self.provider.mkdir(parents=True)
        for name in ("package.json", "package-lock.json"):
            (self.provider / name).touch()
        shutil.copy(Path(__file__).parents[1] / "run", self.checkout)
        (state / "bin").mkdir()
        for name in REAL_TOOLS:
            (state / "bin" / name).symlink_to(shutil.which(name))
        for name, body in FAKES.items():
            (state / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
            (state / "bin" / name).chmod(0o755)

    def run(self, *arguments, **variables):
        fixed = {"PATH": self.state / "bin", "STATE": self.state, "REAL_PYTHON": executable}
        return subprocess.run(
            [self.checkout / "run", *arguments],
            env={name: os.fspath(value) for name, value in (fixed | variables).items()},
            cwd=self.state,
            capture_output=True,
            text=True,
            timeout=60,
        )

    def new_calls(self):
        log = self.state / "calls"
        calls = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return calls


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


def test_a_fresh_machine_is_set_up_and_only_croupier_writes_to_stdout(machine):
    done = machine.run("demo", "two words")

    assert machine.new_calls() == [*FIRST_SET_UP, "apt-get update", "apt-get install"]
    assert "PostgreSQL 15 or newer is missing" in done.stderr
    assert done.stdout.splitlines() == [str(machine.state), "demo", "two words"]
    assert done.returncode == 7


@pytest.mark.parametrize(
    ("changed", "calls"),
    [
        ("README.md", []),
        ("pyproject.toml", ["pip a checkout"]),
        ("requirements/run.txt", FIRST_SET_UP),
    ],
)
def test_only_what_changed_is_installed_again(machine, changed, calls):
    machine.run("odds")
    machine.new_calls()
    (machine.checkout / changed).write_text("changed")

    machine.run("odds")

    assert machine.new_calls() == calls


def test_the_development_libraries_are_added_once_for_the_tests(machine):
    machine.run("demo")
    machine.new_calls()

    quick = machine.run("test", "-k", "shoe").stdout.splitlines()
    assert quick == ["-n", "3", "--dist", "loadfile", "-m", "not slow", "-k", "shoe"]
    machine.run("demo")
    assert machine.run("test", "--all").stdout.split() == quick[:4]
    assert machine.new_calls() == ["pip dev.txt", "npm ci"]


def test_the_identity_provider_is_installed_again_only_after_a_failure_or_a_new_lock(machine):
    machine.run("test")
    machine.new_calls()
    (machine.state / "offline").touch()
    assert "the provider is still missing" in machine.run("test", "--all").stderr
    (machine.state / "offline").unlink()
    for _ in range(2):
        machine.run("test", "--all")
    assert machine.new_calls() == ["npm ci"] * 2

    (machine.provider / "package-lock.json").write_text("changed")
    (machine.state / "bin" / "node").unlink()
    machine.run("test", "--all")

    assert machine.new_calls() == ["apt-get update", "apt-get install", "npm ci"]


def test_a_missing_chromium_is_installed_for_the_tests_alone(machine):
    (machine.state / "bin" / "chromium").unlink()
    assert "Chromium" not in machine.run("demo").stderr
    machine.new_calls()

    assert "Chromium, in which the console is tested, is missing" in machine.run("test").stderr
    assert machine.new_calls() == ["pip dev.txt", "apt-get update", "apt-get install"]


def test_a_missing_patroni_is_installed_for_the_slow_tests_alone_and_left_stopped(machine):
    programs = machine.state / "bin"
    machine.run("test", "--all")
    machine.new_calls()
    (programs / "patroni").rename(machine.state / "patroni")
    (programs / "apt-get").write_text('#!/bin/sh\ncp "$STATE/patroni" "$STATE/bin"\n')
    (programs / "systemctl").write_text('#!/bin/sh\necho "$*" >>"$STATE/calls"\n')
    (programs / "systemctl").chmod(0o755)

    assert "patroni" not in machine.run("test").stderr
    assert "patroni, with which failover is tested" in machine.run("test", "--all").stderr
    machine.run("test", "--all")

    assert machine.new_calls() == ["-q is-enabled patroni", "disable --now patroni"]


def test_a_set_up_that_broke_off_is_done_again(machine):
    (machine.state / "offline").touch()
    assert machine.run("odds").returncode == 3
    (machine.state / "offline").unlink()
    machine.new_calls()

    assert machine.run("odds").returncode == 7
    assert machine.new_calls() == FIRST_SET_UP


def test_runs_at_once_set_up_once(machine):
    barrier = threading.Barrier(3, timeout=30)

    def run(_):
        barrier.wait()
        return machine.run("odds").returncode

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(run, range(3))) == [7, 7, 7]
    assert machine.new_calls() == FIRST_SET_UP


def test_postgresql_is_not_installed_where_it_is_not_needed(machine):
    for arguments in ("", "demo --help", "audit x.csv", "--venue v evidence verify x.zip"):
        machine.run(*arguments.split())
    machine.run("demo", CROUPIER_DATABASE_URL="postgresql:///elsewhere")

    assert machine.new_calls() == FIRST_SET_UP


def test_a_failed_postgresql_install_says_what_to_do(machine):
    machine.run("odds")
    (machine.state / "offline").touch()

    done = machine.run("demo")

    assert (done.returncode, done.stdout) == (3, "")
    assert "or set CROUPIER_DATABASE_URL" in done.stderr
