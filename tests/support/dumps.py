"""Dumping a database and loading it into another, with PostgreSQL's own programs."""

import subprocess

import psycopg

from croupier.infrastructure.local_cluster.cluster import find_binaries


def dump_and_restore(source, target):
    with psycopg.connect(source) as connection:
        programs = find_binaries(connection.info.server_version // 10000)
    dump = subprocess.check_output([programs / "pg_dump", "--format=custom", source])
    restore = [programs / "pg_restore", "--exit-on-error", "--dbname", target]
    subprocess.run(restore, input=dump, check=True)
