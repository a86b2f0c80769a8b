"""A sheet as CSV, LaTeX or HTML. In each, users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from annotation.agreement import Statistic
from annotation.reports.sheets import Sheet
from annotation.reports.wording import estimate
from core.spreadsheets import guard_cell

_PARTS = {"value": "", "low": "_low", "high": "_high"}
# Alone, and not in a Greek word.
_SYMBOLS = {"κ": r"$\kappa$", "α": r"$\alpha$"}
_SYMBOL = re.compile(r"\b[κα]\b")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "′": "$'$",
        "−": "$-$",
        "\xa0": "~",
        "\u202f": r"\,",
        # At the start of a row, these would be read as part of the line break before it.
        "[": "{[}",
        "*": "{*}",
    }
    | dict.fromkeys(map(chr, [*range(32), 127]), " ")
)


def as_csv(sheet: Sheet) -> str:
    """Three columns a statistic, one for the reasons of the empty ones, then senses' names."""
    text = io.StringIO()
    writer = csv.writer(text)
    columns = [sheet.keys.get(name, name) for name in sheet.columns]
    numbers = [name + suffix for name in sheet.statistics for suffix in _PARTS.values()]
    writer.writerow([*columns, *numbers, *(["reason"] if numbers else []), *sheet.keys])
    for row in sheet.rows:
        cells = [row[name] for name in columns]
        cells = [guard_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        cells += _csv_statistics([row[name] for name in sheet.statistics])
        writer.writerow([*cells, *(guard_cell(row[name]) for name in sheet.keys)])
    return text.getvalue()


def latex_text(text: str) -> str:
    return _SYMBOL.sub(lambda letter: _SYMBOLS[letter[0]], text.translate(_LATEX))


def csv_text(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(guard_cell, row) for row in rows)
    return text.getvalue()


def _csv_statistics(statistics: list[Any]) -> list[str]:
    values = (statistic[part] for statistic in statistics for part in _PARTS)
    cells = ["" if value is None else f"{value:z.6f}" for value in values]
    return [*cells, " ".join(_reasons(statistics))] if statistics else []


def as_latex(sheet: Sheet) -> str:
    """A long table with each interval under its value, to fit the width of a page."""
    first = sheet.rows[0] if sheet.rows else {}
    layout = "".join("r" if isinstance(first.get(name), int) else "l" for name in sheet.columns)
    header = [
        _latex_title(title) for title in (*sheet.columns.values(), *sheet.statistics.values())
    ]
    notes = _reasons(row[name] for row in sheet.rows for name in sheet.statistics)
    lines = [
        r"% \usepackage{booktabs,longtable}",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{longtable}}{{{layout}{'c' * len(sheet.statistics)}}}",
        rf"\caption{{{latex_text(sheet.title)}}} \\",
        *(line for end in ("firsthead", "head") for line in _latex_head(header, end)),
    ]
    lines += [_latex_row(sheet, row, notes) for row in sheet.rows]
    lines += [r"\bottomrule", r"\end{longtable}"]
    lines += [rf"\noindent$^{{{n}}}$ {latex_text(note)}\par" for n, note in enumerate(notes, 1)]
    return "\n".join([*lines, r"\endgroup", ""])


def as_html(sheet: Sheet) -> SafeString:
    """Built by joining, because a template takes minutes on a crowd's pairs."""
    titles = (*sheet.columns.values(), *sheet.statistics.values())
    notes = _reasons(row[name] for row in sheet.rows for name in sheet.statistics)
    lines = [
        "<table><thead><tr>",
        *(f"<th>{escape(title)}</th>" for title in titles),
        "</tr></thead>",
    ]
    for row in sheet.rows:
        cells = [escape(str(row[name])) for name in sheet.columns]
        cells += [_html_estimate(row[name], notes) for name in sheet.statistics]
        lines.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>\n")
    lines.append("</table>")
    lines += [
        f'<p class="note"><sup>{n}</sup> {escape(note)}</p>' for n, note in enumerate(notes, 1)
    ]
    return mark_safe("".join(lines))


def _reasons(statistics: Iterable[Statistic]) -> list[str]:
    return list(dict.fromkeys(each["reason"] for each in statistics if each["reason"]))


def _html_estimate(statistic: Statistic, notes: list[str]) -> str:
    if reason := statistic["reason"]:
        return f"—<sup>{notes.index(reason) + 1}</sup>"
    return estimate(statistic)


def _latex_row(sheet: Sheet, row: Mapping[str, Any], notes: list[str]) -> str:
    cells = [latex_text(str(row[name])) for name in sheet.columns]
    cells += [_latex_estimate(row[name], notes) for name in sheet.statistics]
    return " & ".join(cells) + r" \\ \addlinespace[2pt]"


def _latex_head(header: list[str], end: str) -> list[str]:
    return [r"\toprule", " & ".join(header) + r" \\", r"\midrule", rf"\end{end}"]


def _latex_title(title: str) -> str:
    return _latex_stack(latex_text(title).split(" ", 1))


def _latex_estimate(statistic: Statistic, notes: list[str]) -> str:
    if reason := statistic["reason"]:
        return f"---$^{{{notes.index(reason) + 1}}}$"
    lines = "${value:z.2f}$", r"\scriptsize$[{low:z.2f}, {high:z.2f}]$"
    return _latex_stack(line.format(**statistic) for line in lines)


def _latex_stack(lines: Iterable[str]) -> str:
    return r"\begin{tabular}[t]{@{}c@{}}" + r"\\".join(lines) + r"\end{tabular}"
