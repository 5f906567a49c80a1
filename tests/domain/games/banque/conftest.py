"""Banque tables. A test that asks for one runs in both presets."""

import pytest

from support.banque_felt import BanqueFelt


@pytest.fixture(params=["club", "casino"])
def preset(request):
    return request.param


@pytest.fixture
def vacant(felt, preset):
    """Call it for a table with no banker, and two customers on each side who have 5,000 each."""

    def make(seated=(1, 2, 10, 9), **rules):
        table = felt(BanqueFelt)
        table.open(preset, **rules)
        for seat in seated:
            table.sit(seat, stack="5000.00")
        return table

    return make


@pytest.fixture
def banque(vacant):
    """The same table ready to deal. C20 has come with 5,000 too, and banks 1,000 of it."""

    def make(bank="1000.00", *, stack="5000.00", open_bank=False, **rules):
        table = vacant(**rules)
        table.stand_by("C20", stack)
        table.offer_bank()
        table.win_auction("C20", bank, open_bank)
        table.new_shoe()
        return table

    return make
