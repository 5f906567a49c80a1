"""Several spreadsheets as one log."""

from croupier.interfaces.hand_logs.hand_log import explain_in_files
from support.hand_logs import dealt, refusal, shuffled, workbook
from support.histories import audit, audit_pages, records, summary, zipped

HEADERS = "coup,player,banker,spot,stake,net"
ROWS = ["1,K 9,K 3,P,10,10", "2,K 9,K 4,P,10,90\n,,,T,5,-5", "3,K 9,K 5,B,10,-10"]


def page(*rows):
    return "\n".join([HEADERS, *rows])


def test_pages_that_overlap_count_each_coup_once_and_name_the_file():
    last = workbook(Log=[HEADERS.split(",")[::-1], ROWS[2].split(",")[::-1]])

    told = audit(zipped({"1.csv": page(*ROWS[:2]), "2.csv": page(*ROWS[1:]), "3.xlsx": last}))

    assert summary(told) == summary(audit(page(*ROWS))) == (3, 4, ["wrong_payout"])
    assert (told["findings"][0]["file"], told["findings"][0]["row"]) == ("1.csv", 3)
    assert "Listed again, and counted once: 3 rows." in told["notes"]


def test_a_repeat_with_other_money_is_judged():
    assert summary(audit_pages(page(ROWS[0]), page("1,K 9,K 3,P,10,900")))[2] == ["wrong_payout"]


def test_rows_with_no_number_are_all_counted_and_a_note_says_so():
    told = audit_pages(*["player,banker,winner\nK 9,K 3,P"] * 2)

    assert told["coups"] == 2 and "are all counted" in told["notes"][0]


def test_a_wager_is_never_judged_by_another_files_coup():
    told = audit_pages(page(ROWS[0]), page(",,,B,10,9.50", ROWS[2]))

    assert (told["findings"], told["passed"]) == ([], False)


def test_two_files_may_each_have_a_shoe_1():
    def day(seed):
        rows = [f"1,{' '.join(p)},{' '.join(b)}" for p, b in dealt(shuffled(seed))]
        return "\n".join(["shoe,player,banker", *rows])

    told = audit_pages(day(1), day(2))

    assert (told["shoes"], told["findings"]) == (2, [])


def test_one_files_unread_money_fails_them_all():
    told = audit_pages(page(ROWS[0]), "player,banker,staked,paid_out\nK 9,K 3,100,900")

    assert not told["passed"] and "page2: The log holds money" in told["notes"][1]


def test_a_file_that_cannot_be_read_is_named():
    assert "b.txt: no cards" in refusal(zipped({"a.csv": page(*ROWS), "b.txt": "Read me"}))
    assert "a.csv: it is no known" in refusal(zipped({"a.csv": page(*ROWS), "b": records("wm")}))


def test_a_row_of_one_file_is_explained():
    files = [("a", page(ROWS[0]).encode()), ("b", page(ROWS[2]).encode())]

    assert "Banker is dealt K 5, for 5." in explain_in_files(files, "b", 2)["steps"]
