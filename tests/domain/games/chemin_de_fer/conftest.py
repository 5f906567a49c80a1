import pytest

from support.banked_felt import CheminDeFerFelt


@pytest.fixture(params=["club", "casino"])
def preset(request):
    return request.param


@pytest.fixture
def chemin_de_fer(felt):
    """Call it for a table whose customers came with 1,000.00 each, and a shoe ready to deal."""

    def make(preset, *, banker=1, bank="100.00", seated=(1, 2, 3, 4), **rules):
        table = felt(CheminDeFerFelt)
        table.open(preset, **rules)
        for seat in seated:
            table.sit(seat, stack="1000.00")
        table.new_shoe()
        if banker:
            table.offer_bank()
            for seat in sorted(seat for seat in seated if seat < banker):
                table.decline_bank(seat)
            table.take_bank(banker, bank)
        return table

    return make
