import pytest

from support.house import House


@pytest.fixture(scope="module")
def venue(new_database, tmp_path_factory):
    """One for all of a file's tests, which only read it."""
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house
