"""A result as a notebook shows it: a piece of HTML with no script, which takes the notebook's own style."""

from fslib.report.document import LONGEST_TABLE
from fslib.report.findings import as_keywords
from fslib.report.overview import summary
from fslib.report.page import render
from fslib.report.result import Result
from fslib.report.review import review_table, reviewed_verdict


def notebook_html(result: Result) -> str:
    return render(
        "notebook.html.jinja",
        (),
        target=result.data.target,
        summary=summary(result.data),
        verdict=reviewed_verdict(result),
        panel=result.panel.head(LONGEST_TABLE).drop(columns=["stand_ins", "description"], errors="ignore"),
        omitted=len(result.panel) - LONGEST_TABLE,
        findings=[(finding.warning, as_keywords([finding])) for finding in result.data.findings],
        review=review_table(result),
    )
