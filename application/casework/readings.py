"""What an officer can read in casework. Programs import these from here."""

from .alert_details import alert_details
from .case_money import case_money
from .case_views import case_file, list_cases
from .cash_reports.batch import export_batch
from .cash_reports.readings import CashReports
from .review_views import alert_review, review_history, review_queue
from .upkeep import record_of_access

__all__ = [
    "CashReports",
    "alert_details",
    "alert_review",
    "case_file",
    "case_money",
    "export_batch",
    "list_cases",
    "record_of_access",
    "review_history",
    "review_queue",
]
