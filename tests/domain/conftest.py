"""Tables in memory. When a test ends, the Referee decides all their play again."""

import pytest

from support.felt import PuntoBancoFelt


@pytest.fixture
def felt():
    """Call it with a game's driver for a table that has never opened."""
    tables = []

    def make(driver=PuntoBancoFelt):
        tables.append(driver())
        return tables[-1]

    yield make
    for table in tables:
        table.audit()


@pytest.fixture
def punto_banco(felt):
    """Call it for an open table with a dealer, three customers and a shoe ready to deal."""

    def make(preset="mini", *, bank="10000.00", seated=(1, 2, 3), ready=True, **rules):
        table = felt(PuntoBancoFelt)
        table.open(preset, bank, **rules)
        for seat in seated:
            table.sit(seat, stack="1000.00")
        if ready:
            table.new_shoe()
        return table

    return make
