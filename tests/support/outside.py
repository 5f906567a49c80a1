"""Other people's data, which is read where it lies beside the repository and never committed."""

from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


def outside(name):
    path = REPOSITORY.parent / "shared" / "outside" / name
    if not path.exists():
        pytest.skip(f"{name} is third-party data, and is not beside this checkout")
    return path
