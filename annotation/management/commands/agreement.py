from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from annotation.agreement import COEFFICIENTS, Agreement, Figures, LabelRow, LabelTable
from annotation.management.base import PolysemeCommand, Result
from annotation.management.importing import add_table_choices, table_choices, with_notes
from annotation.management.tables import aligned, estimate_text
from annotation.models import Campaign
from annotation.reports.archive import write_report
from annotation.reports.extents import without_extents
from annotation.reports.sheets import HEADLINE
from annotation.reports.study import Study, campaign_study
from annotation.reports.wording import small_lemmas_note
from core.drafts import replacing
from core.errors import PolysemeError
from core.headers import Choices
from core.lemmas import lemma_key
from corpora.formats import read_labels


class Command(PolysemeCommand):
    help = "Measure agreement in a campaign, or in a table of labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", nargs="?", help="the campaign's name")
        parser.add_argument(
            "--file", type=Path, help="a table with the columns occurrence, lemma, annotator, label"
        )
        parser.add_argument(
            "--level",
            choices=["fine", "coarse"],
            default="fine",
            help="coarse counts each of the campaign's groups of senses as one sense",
        )
        parser.add_argument(
            "--report",
            type=Path,
            metavar="FILE",
            help="also write the report: FILE.html, or FILE.zip with its tables and charts",
        )
        parser.add_argument(
            "--coefficient",
            choices=COEFFICIENTS,
            default=HEADLINE,
            help=f"the one that the report's charts draw (default: {HEADLINE})",
        )
        add_table_choices(parser)

    def run(self, **options: Any) -> Result:
        name, path, coarse = options["campaign"], options["file"], options["level"] == "coarse"
        if (name is None) == (path is None):
            raise PolysemeError("Give either a campaign's name or --file.")
        if path and coarse:
            raise PolysemeError("A table has no groups of senses; --level needs a campaign.")
        target = options["report"]
        if target and target.suffix.lower() not in (".html", ".zip"):
            raise PolysemeError("The name given to --report must end in .html or .zip.")
        notes: Counter[str] = Counter()
        if path:
            study = _file_study(path, table_choices(options), notes)
        else:
            campaign = Campaign.named(name)
            if target and campaign.is_audit:
                raise PolysemeError("An audit's report is written by “polyseme audit_report”.")
            study = campaign_study(campaign, campaign.lemmas.all(), coarse=coarse)
        if target:
            _save(study, target, options["coefficient"])
        return study.report() | {"notes": dict(notes)}

    def describe(self, result: Result) -> str:
        totals = {"overall": result["overall"], "pooled": result["pooled"]}
        if result["control"]:
            totals["control group"] = result["control"]
        if (senses := result["without_special_answers"]["overall"]) != result["overall"]:
            totals["without special answers"] = senses
        if extents := result["extents"]:
            totals[f"extents ({extents['differing']:,} differ)"] = extents
        merged = {lemma for tagset in result["tagsets"].values() for lemma in tagset["lemmas"]}
        lemmas = result["tagsets"] | {n: f for n, f in result["lemmas"].items() if n not in merged}
        rows = [*totals.items(), *lemmas.items()]
        table = [["", "items", "left out", *COEFFICIENTS]]
        table += [[name, *_cells(figures)] for name, figures in rows]
        lines = aligned(table)
        lines.insert(1 + len(totals), "")
        lines += ["", "In brackets: the 95% interval."]
        if caveat := small_lemmas_note(lemmas):
            lines.append(caveat)
        for name, figures in rows:
            reasons = dict.fromkeys(figures[each]["reason"] for each in COEFFICIENTS)
            lines += [f"{name}: {reason}" for reason in reasons if reason]
        return with_notes("\n".join(lines), result)


def _file_study(path: Path, choices: Choices, notes: Counter[str]) -> Study:
    read = 0
    # PhiTag's judgements name no lemma, but lie in a folder that does.
    folder = path.resolve().parent.name
    spellings: dict[str, str] = {}

    @cache
    def lemma(typed: str) -> str:
        """Its first spelling. No part of speech is known, and `se` may be what sets it apart."""
        return spellings.setdefault(lemma_key(typed, ""), typed)

    def rows() -> Iterator[LabelRow]:
        nonlocal read
        for record in read_labels(path, notes, choices):
            read += 1
            yield record.occurrence, lemma(record.lemma or folder), record.annotator, record.label

    table = LabelTable.from_rows(rows())
    if repeated := read - len(table.item):
        notes["Rows replaced by a later one of the same annotator and occurrence"] = repeated
    senses, extents = without_extents(table)
    return Study(path.name, Agreement(senses), extents=extents)


def _save(study: Study, target: Path, coefficient: str) -> None:
    with replacing(target) as draft, draft.open("wb") as file:
        write_report(study, target.suffix.lower(), file, coefficient)


def _cells(figures: Figures) -> list[str]:
    statistics = (estimate_text(figures[name]) for name in COEFFICIENTS)
    return [f"{figures['items']:,}", f"{figures['left_out']:,}", *statistics]
