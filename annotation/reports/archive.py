"""The report as a file: one page, or a zip archive with its tables and charts."""

import json
from collections.abc import Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from annotation.reports.document import html_report
from annotation.reports.findings import CHARTS
from annotation.reports.notations import as_csv, as_latex
from annotation.reports.sheets import sheets
from annotation.reports.study import Study


def write_report(study: Study, suffix: str, file: IO[bytes], coefficient: str) -> None:
    """Write the page alone for `.html`, and otherwise the archive.

    Its tables hold every coefficient. Its charts, and the order of lemmas, follow this one.
    """
    if suffix == ".html":
        file.write(html_report(study, coefficient).encode())
        return
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, text in _files(study, coefficient):
            archive.writestr(name, text)


def _files(study: Study, coefficient: str) -> Iterator[tuple[str, str]]:
    yield "report.html", html_report(study, coefficient)
    yield "report.json", json.dumps(study.report(), allow_nan=False)
    for sheet in sheets(study, study.sense_names(study.agreement.table.lemmas), coefficient):
        # The mark tells a spreadsheet that the file is UTF-8.
        yield f"csv/{sheet.name}.csv", "\ufeff" + as_csv(sheet)
        yield f"latex/{sheet.name}.tex", as_latex(sheet)
    for name, draw in CHARTS.items():
        if chart := draw(study, coefficient):
            yield f"charts/{name}.svg", chart
