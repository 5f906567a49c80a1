"""A case's history reads as sentences."""

from croupier.application.casework import case_commands as k
from croupier.application.casework.case_views import case_file
from support.cases import cash_and_leave
from support.casework import officer_of


def test_a_cases_history_gives_dates_and_alerts_in_words(house):
    cash_and_leave(house)
    officer, alerts = officer_of(house), ["20260314-little_play-C1"]
    officer.do(k.OpenCase(alerts=alerts, note="Odd"))
    officer.do(k.SetCaseDeadline(case="K1", due="2026-05-01", reason="Leave"))
    officer.do(k.RemoveFromCase(case="K1", alerts=alerts, reason="Explained"))

    assert [step["what"] for step in case_file(officer, "K1")["history"]] == [
        f"Opened the case, owned by {officer.name} and due on 13 Apr 2026",
        "Added the “little play” alert of 14 Mar 2026 (C1), C1",
        "Moved the deadline to 1 May 2026",
        "Took off the “little play” alert of 14 Mar 2026 (C1)",
    ]
