"""The kit's tables and charts, in the active language."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from annotation.agreement import Statistic
from annotation.gold.paper.facts import Facts, LemmaRow
from annotation.gold.paper.rendering import count, hundredths
from annotation.reports.charts import interval_chart, share_chart
from annotation.reports.notations import latex_text
from annotation.reports.wording import bounds, decimal
from core import limits
from core.bulk import batched

Words = Mapping[str, str]

_ROWS_A_FLOAT = 40
_RANKS = 3
_COLUMNS = "lemma", "items", "senses", "commonest", "entropy", "cohen_kappa"
_MEASURES = "followed", "observed", "cohen_kappa", "seconds"
_GROUPS = "suggested", "control", "difference"


class Table(NamedTuple):
    """`total` is a last row, set apart. A wide table takes both of a page's columns."""

    name: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    total: Sequence[str] = ()
    is_wide: bool = False


def tables(facts: Facts, words: Words) -> Iterator[Table]:
    rows = [_lemma_cells(row) for row in facts.lemmas]
    total = _lemma_cells(facts.total._replace(name=words["all"]))
    yield Table("lemmas", words["lemmas_caption"], [words[c] for c in _COLUMNS], rows, total)
    if found := facts.anchoring:
        rows = [[words["items"], *(count(found[f"{g}_items"]) for g in _GROUPS[:2]), ""]]
        rows += [[words[m], *(_estimate(found[m][g]) for g in _GROUPS)] for m in _MEASURES]
        header = ["", *(words[group] for group in _GROUPS)]
        yield Table("anchoring", words["anchoring_caption"], header, rows, is_wide=True)


def latex_floats(table: Table, words: Words) -> str:
    """A long table cannot run over two columns, so it is cut into floats."""
    shown = table.rows[: limits.PAPER_TABLE_ROWS]
    caption = table.caption
    if len(shown) < len(table.rows):
        caption += " " + words["cut"].format(count=len(shown))
    parts = list(batched(shown, _ROWS_A_FLOAT))
    kind = "table*" if table.is_wide else "table"
    layout = r">{\raggedright\arraybackslash}X" + "r" * (len(table.header) - 1)
    lines = [r"% \usepackage{tabularx}"]
    for part in parts:
        is_first, is_last = part is parts[0], part is parts[-1]
        lines += [
            rf"\begin{{{kind}}}[tp]\footnotesize\setlength{{\tabcolsep}}{{4pt}}",
            rf"\begin{{tabularx}}{{\linewidth}}{{{layout}}}",
            *(r"\hline", _latex_row(table.header), r"\hline", *map(_latex_row, part), r"\hline"),
            *([_latex_row(table.total), r"\hline"] if is_last and table.total else []),
            r"\end{tabularx}",
            rf"\caption{{{latex_text(caption if is_first else words['continued'])}}}",
            *([rf"\label{{tab:{table.name}}}"] if is_first else []),
            rf"\end{{{kind}}}",
        ]
    return "\n".join(lines) + "\n"


def charts(facts: Facts, words: Words) -> Iterator[tuple[str, str]]:
    """Each chart that has something to show, by name, as SVG."""
    rows = facts.lemmas[: limits.PAPER_CHART_ROWS]
    cut = f" ({words['top'].format(count=len(rows))})" if len(rows) < len(facts.lemmas) else ""
    legend = [*((str(n), words[f"rank_{n}"]) for n in range(1, _RANKS + 1)), ("+", words["rest"])]
    ranked = [
        (row.name, [*[*row.counts, *[0] * _RANKS][:_RANKS], sum(row.counts[_RANKS:])])
        for row in rows
    ]
    yield "senses", share_chart(words["senses_chart"] + cut, legend, ranked)
    if any(row.kappa["value"] is not None for row in rows):
        kappas = [(row.name, row.kappa) for row in rows]
        overall = facts.total.kappa["value"]
        yield "agreement", interval_chart(words["agreement_chart"] + cut, kappas, overall)
    if found := facts.anchoring:
        pairs = [
            (words[name if group == "suggested" else "in_control"], found[name][group])
            for name in _MEASURES[:-1]
            for group in _GROUPS[:2]
        ]
        yield "anchoring", interval_chart(words["anchoring_chart"], pairs)


def _lemma_cells(row: LemmaRow) -> list[str]:
    senses = str(row.senses) if isinstance(row.senses, int) else decimal(row.senses)
    kappa = "—" if row.kappa["value"] is None else decimal(row.kappa["value"])
    commonest = hundredths(row.commonest)
    return [row.name, count(row.items), senses, commonest, decimal(row.entropy), kappa]


def _estimate(statistic: Statistic) -> str:
    value = statistic["value"]
    return "—" if value is None else f"{decimal(value)} {bounds(statistic)}"


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(map(latex_text, cells)) + r" \\"
