"""What a frozen venue holds beside the demo, so that it has nearly every kind of event."""

from decimal import Decimal
from itertools import count

from croupier.application import commands as c
from croupier.application.casework import commands as k
from croupier.application.casework.readings import CashReports, review_queue
from support.casework import FILER

WHY = {"reason": "Simulated reason"}
BORN = {"birth_date": "1980-05-17"}
ISSUER = "https://provider.invalid"


class Scenario:
    """It goes on from the demo's last evening."""

    def __init__(self, casino, tokens):
        self.casino, self.tokens = casino, tokens
        staff = {role: casino.sign_in(token) for role, token in tokens.items()}
        self.administrator, self.compliance = staff["administrator"], staff["compliance"]
        self.supervisor, self.cashier = staff["supervisor"], staff["cashier"]
        self.dealer = staff["dealer"]
        self.slips = (f"SIM-X{number}" for number in count(1))

    def play(self):
        for part in (
            self.accounts,
            self.corrections,
            self.disputes,
            self.exclusions,
            self.markers,
            self.land_table,
            self.staff,
            self.casework,
            self.live_table,
        ):
            part()

    def agreed(self, session, command):
        """Send a command, and approve it if it waits. Returns the id of any request."""
        if request := session.do(command).get("correction"):
            self.compliance.do(c.Approve(correction=request))
        return request

    def customer(self, name, deposit=None):
        customer = self.cashier.do(c.OpenAccount(full_name=f"Simulated {name}", **BORN))["customer"]
        if deposit:
            self.cage(c.Deposit, customer, deposit)
        return customer

    def cage(self, kind, customer, amount, tender="cash"):
        slip = next(self.slips)
        return self.cashier.do(
            kind(customer=customer, amount=amount, tender=tender, reference=slip)
        )

    def accounts(self):
        supervisor, cashier = self.supervisor, self.cashier
        self.mover = mover = self.customer("mover")
        self.agreed(cashier, c.BringForward(customer=mover, amount="900", reference="SIM-OLD"))
        cashier.do(c.AmendIdentity(customer=mover, full_name="Simulated mover, amended", **BORN))
        supervisor.do(c.PlaceHold(customer=mover, **WHY))
        supervisor.do(c.ReleaseHold(customer=mover, **WHY))
        rows = [
            {"full_name": "Simulated import", "balance": "70", **BORN},
            {"full_name": "Simulated owing import", "debt": "20", **BORN},
        ]
        self.agreed(cashier, c.ImportAccounts(customers=rows, control_total="50"))
        debtor = self.customer("debtor")
        self.agreed(supervisor, c.RequestAdjustment(customer=debtor, amount="-30", **WHY))
        self.cage(c.RepayDebt, debtor, "10")
        write_off = c.RequestWriteOff(customer=debtor, amount="20", **WHY)
        self.compliance.do(c.Reject(correction=supervisor.do(write_off)["correction"], **WHY))
        self.agreed(supervisor, write_off)
        cashier.do(c.CloseAccount(customer=debtor))
        self.compliance.do(c.Reopen(customer=debtor, **WHY))

    def corrections(self):
        supervisor = self.supervisor
        miskeyed = self.cage(c.Deposit, self.mover, "50")["transfer"]
        self.agreed(supervisor, c.RequestReversal(transfer=miskeyed, **WHY))
        void = self.agreed(supervisor, c.RequestVoid(coup="T7-1-1", **WHY))
        self.agreed(supervisor, c.RequestUndo(correction=void, **WHY))
        self.agreed(supervisor, c.RequestVoid(coup="T7-1-2", **WHY))
        signed = min(one["day"] for one in self.casino.days() if one["status"] == "signed")
        [row] = self.casino.report("tables", day=signed, table="T1")
        figures = {"closer": Decimal(row["closer"]) - 5, "drop": row["drop"]}
        self.agreed(self.cashier, c.AmendCount(table="T1", day=signed, **figures, **WHY))

    def disputes(self):
        do, note = self.compliance.do, {"note": "Simulated note"}
        do(c.AddNote(dispute="D1", **note))
        dispute = do(c.OpenDispute(table="T3", **note))["dispute"]
        for tie in (c.TieDispute, c.UntieDispute):
            do(tie(dispute=dispute, coup="T3-1-1", customer=self.mover))
        do(c.RecordClaim(dispute=dispute, amount="600"))
        do(c.RecordRegulatorTold(dispute=dispute, **note))

    def exclusions(self):
        do = self.compliance.do
        barred = self.customer("barred", deposit="100")
        do(c.Exclude(customer=barred, **WHY))
        do(c.LiftExclusion(customer=barred, **WHY))
        [match] = self.casino.likely_matches()
        do(c.DecideMatch(customer=match["customer"], listed=match["listed"], verdict="same", **WHY))
        people = [
            {"full_name": "Simulated Listed Alpha", "birth_date": "1961-01-02"},
            {"full_name": "Simulated Listed Omega", "birth_date": "1991-03-04"},
        ]
        do(c.ImportExclusions(people=people))
        do(c.ImportExclusions(people=[people[0] | {"term_years": 5}]))

    def markers(self):
        cashier = self.cashier
        self.borrower = self.customer("borrower", deposit="500")
        who = {"customer": self.borrower}
        self.agreed(cashier, c.SetCreditLine(**who, amount="5000", **WHY))
        first, second = (
            cashier.do(c.IssueMarker(**who, amount="300", proceeds=proceeds))["marker"]
            for proceeds in ("account", "chips")
        )
        self.agreed(cashier, c.ReverseMarker(**who, marker=first, **WHY))
        payment = {"tender": "cash", "amount": "100", "reference": next(self.slips)}
        cashier.do(c.RepayMarker(**who, marker=second, **payment))
        self.agreed(cashier, c.ReverseMarkerPayment(**who, marker=second, **WHY))
        self.agreed(self.supervisor, c.RequestWriteOff(**who, marker=second, amount="50", **WHY))
        for trade in (c.SellChips, c.RedeemChips):
            self.cage(trade, self.borrower, "40")

    def land_table(self):
        supervisor, do, table = self.supervisor, self.supervisor.do, {"table": "LAND"}
        rules = {"shoe": "physical", "burn": False, "card_too_many": "opens_next_coup"}
        self.agreed(supervisor, c.OpenTable(**table, preset="mini", rules=rules, opener="9000"))
        do(c.Assign(**table, post="dealer", staff=self.dealer.name))
        guest = do(c.SeatGuest(**table, description="Simulated guest"))["guest"]
        self.cage(c.SellChips, guest, "200")
        do(c.BringChips(**table, customer=guest, amount="200"))
        do(c.Sit(**table, customer=self.borrower))
        marker = do(c.IssueTableMarker(**table, customer=self.borrower, amount="100"))["marker"]
        self.agreed(supervisor, c.ReverseMarker(customer=self.borrower, marker=marker, **WHY))
        do(c.Fill(**table, amount="100", reference=next(self.slips)))
        do(c.Credit(**table, amount="100", reference=next(self.slips)))
        do(c.DropCash(**table, customer=guest, amount="100"))
        for kind in ("fill", "credit", "cash_drop"):
            transfer = next(iter(self.casino.report("ledger", kind=kind, **table)))["transfer"]
            self.agreed(supervisor, c.RequestReversal(transfer=transfer, **WHY))
        coup = do(c.LoadShoe(**table, serial="SIM-1", shuffled_by="machine"))["coup"]
        do(c.PlaceBet(coup=coup, customer=guest, spot="player", amount="20"))
        do(c.CloseBets(coup=coup))
        for card in ("9s", "2d", "Kh", "3c"):
            do(c.SubmitCard(coup=coup, card=card))
        do(c.FlagShoeResult(coup=coup, winner="banker"))
        do(c.Settle(coup=coup))
        do(c.RecordOverdraw(**table))
        do(c.TakeBackOverdraw(**table, **WHY))
        do(c.RecordMispay(coup=coup, customer=guest, paid="25", **WHY))
        self.agreed(supervisor, c.WriteOffMispay(coup=coup, customer=guest, **WHY))
        do(c.IdentifyGuest(guest=guest, customer=self.mover))
        do(c.UndoIdentification(guest=guest, **WHY))
        do(c.Stand(**table, customer=guest))
        self.compliance.do(c.EraseDescription(guest=guest))

    def staff(self):
        do, own = self.administrator.do, self.administrator.name
        do(c.LinkIdentity(staff=own, subject="simulated-own", issuer=ISSUER))
        self.casino.sign_in_from_provider(ISSUER, "simulated-own")
        leaver = do(c.AddStaff(full_name="Simulated leaver", grant=["dealer", "cashier"]))["staff"]
        do(c.LinkIdentity(staff=leaver, subject="simulated-leaver", issuer=ISSUER))
        do(c.UnlinkIdentity(staff=leaver))
        do(c.RevokeRole(staff=leaver, role="dealer"))
        do(c.RevokeStaffToken(staff=leaver))
        do(c.RemoveStaff(staff=leaver, **WHY))
        do(c.SetControls(controls={"dispute_reply_days": 10}))

    def casework(self):
        hired = c.AddStaff(full_name="Simulated second officer", grant=["compliance"])
        second = self.casino.casework(self.administrator.do(hired)["token"])
        officer = self.casino.casework(self.tokens["compliance"])
        do, note = officer.do, {"note": "Simulated note"}
        alerts = [one["alert"] for entry in review_queue(officer) for one in entry["alerts"]]
        for review in (k.DismissAlert, k.RestoreAlert, k.DismissAlert):
            do(review(alert=alerts[0], **WHY))
        case = {"case": do(k.OpenCase(alerts=alerts[-1:], **note))["case"]}
        do(k.AddToCase(**case, people=[self.mover], coups=["T3-1-1"]))
        do(k.RemoveFromCase(**case, people=[self.mover], **WHY))
        do(k.NoteCase(**case, **note))
        do(k.AssignCase(**case, owner=second.name))
        first_day, *_, today = sorted(one["day"] for one in self.casino.days())
        do(k.SetCaseDeadline(**case, due=today, **WHY))
        for who, verdict in (
            (officer, k.WithdrawDecision(**case, **WHY)),
            (second, k.SendDecisionBack(**case, **WHY)),
            (second, k.ConfirmDecision(**case)),
        ):
            do(k.DecideCase(**case, outcome="report", **WHY))
            who.do(verdict)
        do(k.RecordCaseFiling(**case, number="SIM-1", filed_on=today))
        do(k.ReopenCase(**case, **WHY))
        do(k.SetFiler(**FILER))
        do(k.SetCashLimits(threshold="9000", since=first_day))
        report = {"report": CashReports(officer).reports()[0]["report"]}
        do(k.RecordFiling(**report, number="31000000000001"))
        do(k.TakeBackFiling(**report, **WHY))
        do(k.RecordFiling(**report, number="31000000000002"))
        do(k.RecordAmendment(**report, number="31000000000003"))

    def live_table(self):
        """A table is left with cards face down in a live shoe."""
        supervisor, table, customer = self.supervisor, {"table": "LIVE"}, self.mover
        for command in (
            c.OpenTable(**table, preset="full", opener="100000"),
            c.ChangeRules(**table, rules={"tie_pays": 9}),
            c.Suspend(**table, **WHY),
            c.Resume(**table),
            c.Assign(**table, post="dealer", staff=self.dealer.name),
            c.SetTimers(**table),
            c.Sit(**table, customer=customer),
            c.BuyIn(**table, customer=customer, amount="500"),
            c.Shuffle(**table),
            c.Cut(**table, cards=40),
            c.PlaceBet(coup="LIVE-1-1", customer=customer, spot="tie", amount="5"),
            c.VoidCoup(coup="LIVE-1-1", **WHY),
        ):
            self.agreed(supervisor, command)
        bet = c.PlaceBet(coup="LIVE-1-2", customer=customer, spot="player", amount="20")
        supervisor.do(bet, key="before the dump")
        supervisor.do(c.Deal(coup="LIVE-1-2"))
