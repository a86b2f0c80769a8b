"""A system's predictions as a table, which can be imported again."""

import csv
import io

from annotation.models import System
from annotation.models.selections import Selection
from annotation.systems.storing import prediction_rows, predictions_on
from core.spreadsheets import guard_cell

_COLUMNS = ("occurrence", "lemma", "pos", "predicted_sense", "confidence", "origin")


def predictions_table(system: System, seen: Selection) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    stored = predictions_on(system, seen).order_by("item").iterator()
    for row in prediction_rows(system.campaign, stored):
        cells = map(row.get, _COLUMNS)
        writer.writerow(guard_cell(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue().encode()
