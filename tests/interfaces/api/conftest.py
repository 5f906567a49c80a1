import pytest

from support.serving import serving


@pytest.fixture
def served(house):
    with serving(house.reopen()) as served:
        yield served


@pytest.fixture
def dealer(house, served):
    return served.client(house.tokens["dealer"])
