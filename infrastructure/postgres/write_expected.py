"""Writes the folder ``expected`` afresh. Run it after adding or changing a migration."""

import tempfile
from pathlib import Path

from ..local_cluster.cluster import PrivateCluster
from . import definitions, schemas
from .database import connect


def expected_files(url: str) -> dict[str, str]:
    with connect(url) as connection:
        return definitions.as_files(schemas.freshly_migrated(connection))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        cluster = PrivateCluster(Path(home))
        try:
            files = expected_files(cluster.start())
        finally:
            cluster.stop()
    definitions.EXPECTED.mkdir(exist_ok=True)
    for path in definitions.EXPECTED.glob("*.sql"):
        path.unlink()
    for name, text in files.items():
        (definitions.EXPECTED / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
