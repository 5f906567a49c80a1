"""A compliance case on paper, with every page marked as secret."""

from ...application.context import Context
from ...application.replies.casework import CaseFile, CaseMoney
from ...application.reports.report import Column
from . import case_words as say
from .dispute_words import moment
from .paper import SECTION_ROOM, Paper
from .pdf_pages import CAPTION


def case_pdf(context: Context, file: CaseFile, money: CaseMoney, names: dict[str, str]) -> bytes:
    paper = Paper(context, f"Case {file['case']}", names)
    # The head says if the fonts lack a character, so it must have met every name and note.
    for typed in (*names.values(), *(step["text"] or "" for step in file["history"])):
        paper.pages.setter.printable(typed)
    people = ", ".join(map(paper.who, file["people"])) or "Nobody is named"
    about = [("Handling", say.SECRET), ("About", file["note"] or say.ERASED), ("People", people)]
    paper.head([*about, *say.case_facts(file, paper.who)])
    decision = file["decision"]
    undecided = [("Outcome", "Not decided yet")]
    paper.section("Decision", say.decision_facts(decision, paper.who) if decision else undecided)

    paper.section("The money", [])
    paper.pages.paragraph(f"{say.period(money)} {say.RISK_NOTE}")
    for heading, total, lines in say.stages(money):
        columns = [Column("what", label=heading), Column("total", "money", label=total)]
        paper.table(columns, [list(line) for line in lines] or [["Nothing", ""]])
    gathered = [table for table in say.holdings(file, names) if table.name != "people"]
    _tables(paper, [*say.money_summaries(money), *gathered])

    paper.section("Notes and history", [])
    for step in file["history"]:
        paper.pages.keep_together(SECTION_ROOM / 2)
        paper.pages.heading(f"{moment(step['time'])} · {paper.who(step['officer'])}", CAPTION)
        text = say.ERASED if step["erased"] else step["text"]
        paper.pages.paragraph(f"{step['what']}: {text}" if text else f"{step['what']}.")
    _tables(paper, say.money_details(money))
    return paper.finish("SECRET: COMPLIANCE ONLY")


def _tables(paper: Paper, tables: list[say.Table]) -> None:
    for table in tables:
        if table.rows:
            paper.section(table.title, [])
            paper.table(table.columns, table.rows)
