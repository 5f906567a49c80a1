"""deploy/failover/pg_rewind, in front of faked programs. test_failover.py runs it for real."""

import shutil
import subprocess

import pytest

from support.outside import REPOSITORY

AS_PATRONI_CALLS_IT = ["-D", "a folder", "--source-server", "host=west user=postgres"]


def rewind(folder, arguments, checkpoint=1, recovery=0, leader="echo 2"):
    control = (
        f"Latest checkpoint's TimeLineID:       {checkpoint}\n"
        "Latest checkpoint's PrevTimeLineID:   99\n"
        f"Min recovery ending loc's timeline:   {recovery}"
    )
    fakes = {
        "postgres": "",
        "pg_controldata": f'[ "$1" = "a folder" ] && echo "{control}"',
        "psql": leader,
        "pg_rewind": 'printf "%s\\n" "$@"',
    }
    for name, body in fakes.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    (links := folder / "links").mkdir()
    (links / "postgres").symlink_to(folder / "postgres")
    guard = shutil.copy(REPOSITORY / "deploy/failover/pg_rewind", links)
    return subprocess.run([guard, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("arguments", [AS_PATRONI_CALLS_IT, ["--help"]])
def test_a_rewind_to_a_later_timeline_goes_ahead(tmp_path, arguments):
    done = rewind(tmp_path, arguments, checkpoint=9, leader="echo 10")

    assert (done.returncode, done.stdout.splitlines()) == (0, arguments)


@pytest.mark.parametrize(("checkpoint", "recovery"), [(10, 0), (8, 10), (9, 0)])
def test_no_server_is_rewound_to_a_stale_leader(tmp_path, checkpoint, recovery):
    done = rewind(tmp_path, AS_PATRONI_CALLS_IT, checkpoint, recovery, leader="echo 9")

    assert (done.returncode, done.stdout) == (1, "")
    assert "to timeline 9: the leader is stale" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "leader"),
    [
        (AS_PATRONI_CALLS_IT, "exit 2"),
        (AS_PATRONI_CALLS_IT, "echo"),
        (["-D", "no such folder", *AS_PATRONI_CALLS_IT[2:]], "echo 2"),
        (["--target-pgdata=a folder", *AS_PATRONI_CALLS_IT[2:]], "echo 2"),
    ],
)
def test_nothing_is_rewound_while_a_timeline_is_unknown(tmp_path, arguments, leader):
    done = rewind(tmp_path, arguments, leader=leader)

    assert done.returncode != 0
    assert done.stdout == ""
