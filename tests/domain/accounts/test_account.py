from datetime import date

from croupier.domain.accounts import account as accounts
from croupier.domain.table.bank import Bank
from support.felt import BANKER_WINS, EUR, REASON, refused

TODAY = date(2026, 3, 14)


def test_nobody_withdraws_more_than_they_have(felt):
    table = felt()
    table.at_cage("C1", accounts.deposit, 5000, "wire", "W-1")

    with refused("insufficient_funds", "holds 50.00, less than 50.01"):
        table.at_cage("C1", accounts.withdraw, 5001, "cash", "S-1", EUR)
    table.at_cage("C1", accounts.withdraw, 5000, "cash", "S-1", EUR)

    assert table.balance("C1") == "0.00"


def test_an_excluded_customer_may_withdraw_but_not_deposit_until_reinstated(punto_banco):
    table = punto_banco()
    table.exclude(1)

    with refused("customer_excluded"):
        table.at_cage("C1", accounts.deposit, 100, "cash", "S-1")
    table.at_cage("C1", accounts.withdraw, 100_000, "cheque", "S-2", EUR)
    table.at_cage("C1", accounts.reinstate, REASON)
    table.sit(1, stack="5.00")

    assert (table.stack(1), table.balance(1)) == ("5.00", "0.00")


def test_an_account_closes_only_when_empty_and_away_from_the_tables(punto_banco):
    table = punto_banco()
    with refused("still_at_table", "T1"):
        table.at_cage("C1", accounts.close, TODAY, EUR)
    table.stand(1)
    with refused("account_not_empty", "1,000.00"):
        table.at_cage("C1", accounts.close, TODAY, EUR)

    table.at_cage("C1", accounts.withdraw, 100_000, "cash", "S-1", EUR)
    table.at_cage("C1", accounts.close, TODAY, EUR)

    with refused("account_closed"):
        table.sit(1)


def test_an_opening_balance_is_an_accounts_first_transfer(felt):
    table = felt()
    table.at_cage("C1", accounts.bring_forward, 700, "OLD-1")

    with refused("account_in_use"):
        table.at_cage("C1", accounts.bring_forward, 700, "OLD-1")
    assert table.balance("C1") == "7.00"


def test_the_bank_is_told_of_every_transfer_that_touches_it(punto_banco):
    table = punto_banco(bank="100.00")
    table.fill("50.00")
    table.credit("20.00")
    table.stake(seat=1, amount="10.00", spot="banker")
    table.stake(seat=2, amount="4.00", spot="player")
    table.play(BANKER_WINS)
    table.close()

    bank = table.session.load(Bank, "T1:1")
    assert (bank.banker, bank.balance, bank.ended_by) == ("house", 0, "table_closed")
    assert bank.movements == {
        "opener": 10000,
        "fill": 5000,
        "credit": -2000,
        "stake_lost": 400,
        "winnings": -1000,
        "closer": -12400,
    }
