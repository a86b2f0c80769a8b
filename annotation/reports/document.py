"""The report as one HTML page that needs no other file."""

from django.template.loader import render_to_string
from django.utils import timezone

from annotation.reports.findings import CHARTS, confusion_chart, confusion_matrix, dominance_note
from annotation.reports.notations import as_html
from annotation.reports.sheets import sheets
from annotation.reports.study import Study


def html_report(study: Study, coefficient: str) -> str:
    agreement, table = study.agreement, study.agreement.table
    names = study.sense_names(table.lemmas)
    sections = [
        {
            "title": sheet.title,
            "chart": CHARTS[sheet.name](study, coefficient) if sheet.name in CHARTS else None,
            "table": as_html(sheet),
        }
        for sheet in sheets(study, names, coefficient)
        # The matrices below show the confusions.
        if sheet.rows and sheet.statistics
    ]
    matrices = {lemma: confusion_matrix(agreement, lemma, names[lemma]) for lemma in table.lemmas}
    lemmas = [
        {
            "name": lemma,
            "note": dominance_note(agreement, lemma, names[lemma]),
            "chart": confusion_chart(lemma, matrix),
            "matrix": matrix,
        }
        for lemma, matrix in matrices.items()
        if matrix.answers
    ]
    context = {
        "study": study,
        "now": timezone.now(),
        "labels": len(table.item),
        "sections": sections,
        "lemmas": lemmas,
    }
    return render_to_string("annotation/agreement_report.html", context)
