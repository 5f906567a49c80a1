"""What a frozen venue must go on saying, beside its reports."""

from croupier.application.casework import readings


def office_readings(casino):
    signed = [one["day"] for one in casino.days() if one["status"] == "signed"]
    return {
        "books": [casino.day_book(day)["figures"] for day in signed],
        "controls": casino.venue()["controls"],
        "customers": list(casino.customers()),
        "disputes": list(casino.disputes()),
        "exclusions": list(casino.exclusions()),
    }


def casework_readings(officer):
    cash = readings.CashReports(officer)
    return {
        "cases": [readings.case_file(officer, one["case"]) for one in readings.list_cases(officer)],
        "reviews": readings.review_history(officer),
        "cash_reports": cash.reports(),
        "cash_settings": cash.settings(),
    }
