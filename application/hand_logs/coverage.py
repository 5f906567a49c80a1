"""What an audit checked and what it did not, and the sentence that sums it up."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from ..plurals import counted

Subject = Literal["cards", "winners", "payouts", "shoes"]

#: By subject: what is counted, and why none was checked where no other reason is known.
_SUBJECTS: dict[Subject, tuple[str, str]] = {
    "cards": ("coup", "no cards were read"),
    "winners": ("winner", "no winners were read"),
    "payouts": ("payout", "no wagers were read"),
    "shoes": ("shoe", "no shoe with cards is named"),
}
_REASONS_SHOWN = 10


@dataclass(slots=True)
class Coverage:
    checked: Counter[Subject] = field(default_factory=Counter)
    #: How many coups or wagers were not checked, by subject and reason.
    skipped: Counter[tuple[Subject, str]] = field(default_factory=Counter)
    #: Why whole columns were not checked. A reader adds these.
    unread: list[tuple[Subject, str]] = field(default_factory=list)
    #: The log has money that was neither checked nor switched off.
    overlooked_money: bool = False

    def report(self, findings: int) -> dict[str, Any]:
        """The fields ``checked``, ``outcome``, ``passed`` and ``verdict`` of an audit's result."""
        parts = {subject: self._part(subject) for subject in _SUBJECTS}
        judged = bool(self.checked["cards"] or self.checked["winners"] or self.checked["payouts"])
        gaps = {subject for subject, _ in (*self.skipped, *self.unread)}
        whole = judged and not gaps & {"cards", "payouts"}
        verdict = self._verdict(findings, gaps) if judged or findings else "Nothing was checked."
        return {
            "checked": parts,
            "outcome": "findings" if findings else "clean" if whole else "incomplete",
            "passed": judged and not findings and not self.overlooked_money,
            "verdict": verdict,
        }

    def _part(self, subject: Subject) -> dict[str, Any]:
        noun, absent = _SUBJECTS[subject]
        skipped = [(why, n) for (each, why), n in self.skipped.most_common() if each == subject]
        why = [text for each, text in self.unread if each == subject]
        why += [f"{text} ({counted(n, noun)})" for text, n in skipped[:_REASONS_SHOWN]]
        if len(skipped) > _REASONS_SHOWN:
            why.append(counted(len(skipped) - _REASONS_SHOWN, "other reason"))
        if count := self.checked[subject]:
            text = f"{counted(count, noun)} checked"
            text += f"; not checked: {'; '.join(why)}" if why else ""
        else:
            why = why or [absent]
            text = f"not checked: {'; '.join(why)}"
        return {
            "checked": count,
            "not_checked": sum(n for _, n in skipped),
            "why": why,
            "text": text,
        }

    def _verdict(self, findings: int, gaps: set[Subject]) -> str:
        groups: dict[str, list[str]] = {"Checked": [], "Partly checked": [], "Not checked": []}
        for subject in _SUBJECTS:
            done = "Partly checked" if subject in gaps else "Checked"
            groups[done if self.checked[subject] else "Not checked"].append(subject)
        if findings:
            opening = f"{counted(findings, 'finding')}."
        elif "payouts" in gaps:
            opening = "No findings, but the log holds money that was not checked."
        else:
            opening = "No findings in what was checked."
        lists = [f"{name}: {', '.join(subjects)}." for name, subjects in groups.items() if subjects]
        return " ".join([opening, *lists])
