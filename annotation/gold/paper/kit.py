"""Writing a release's kit into a folder or an archive."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.utils import translation
from django.utils.translation import gettext as _

from annotation.exports.archive import file_names, zip_folder
from annotation.gold.live import watched
from annotation.gold.paper import exhibits
from annotation.gold.paper.facts import Facts, count_facts
from annotation.gold.paper.methods import Paragraph
from annotation.gold.paper.references import WORKS, as_stated
from annotation.gold.paper.rendering import render
from annotation.gold.paper.words import WORDS
from annotation.gold.releases import frozen_gold
from annotation.models import Release
from annotation.reports.charts import as_pdf
from annotation.reports.notations import csv_text, latex_text
from core.progress import Progress, ignore_progress

ABOUT = "ABOUT.txt"

_Files = Iterator[tuple[str, str | bytes]]


def write_kit(
    release: Release, folder: Path, progress: Progress = ignore_progress
) -> dict[str, Any]:
    """Fill an empty folder. Return the kit's name, its files, and what it lacks."""
    with frozen_gold(release) as (dataset, sentences):
        facts = count_facts(dataset, watched(sentences, release.items, progress))
    cited: set[str] = set()
    for language in WORDS:
        with translation.override(language):
            paragraph = Paragraph(facts, language)
            cited |= paragraph.cited
            _store(folder / language, _in_language(facts, paragraph, language))
    with translation.override("en"):
        notes = {"release": release, "dataset": dataset, "lacks": list(_lacks(facts))}
        guide = render("about.txt", notes)
    _store(folder, [(ABOUT, guide), ("references.bib", _bibliography(facts, cited))])
    files = file_names(folder)
    return {"name": f"{dataset.name}-paper", "files": files, "lacks": list(_lacks(facts))}


def kit_to_archive(
    release: Release, file: IO[bytes], progress: Progress = ignore_progress
) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        report = write_kit(release, Path(folder), progress)
        zip_folder(Path(folder), report["name"], file)
    return report | {"name": f"{report['name']}.zip"}


def _in_language(facts: Facts, paragraph: Paragraph, language: str) -> _Files:
    words = WORDS[language]
    latex = {"methods": paragraph.latex()}
    for table in exhibits.tables(facts, words):
        latex[table.name] = exhibits.latex_floats(table, words)
        rows = filter(None, [table.header, *table.rows, table.total])
        # The mark tells a spreadsheet that the file is UTF-8.
        yield f"{table.name}.csv", "\ufeff" + csv_text(rows)
    charts = dict(exhibits.charts(facts, words))
    yield "methods.txt", paragraph.plain()
    yield from ((f"{name}.tex", text) for name, text in latex.items())
    for name, svg in charts.items():
        yield f"{name}.svg", svg
        yield f"{name}.pdf", as_pdf(svg)
    used = "".join([*latex.values(), _bibliography(facts, ())])
    context = {
        "heading": words["heading"],
        "inputs": list(latex),
        "charts": {name: latex_text(words[f"{name}_chart"]) for name in charts},
        # pdfLaTeX knows those of Latin-1 for sure.
        "characters": {each: f"{ord(each):04X}" for each in sorted(set(used)) if ord(each) > 255},
    }
    yield "paper.tex", render("paper.tex", context)


def _bibliography(facts: Facts, cited: Iterable[str]) -> str:
    entries = {key: WORKS[key] for key in sorted(cited)}
    entries["inventory"] = as_stated(facts.dataset.inventory)
    for number, corpus in enumerate(facts.dataset.corpora, 1):
        entries[f"corpus{number}"] = as_stated(corpus)
    return "\n".join(entry.bibtex(key) for key, entry in entries.items())


def _lacks(facts: Facts) -> Iterator[str]:
    dataset = facts.dataset
    if not dataset.anchoring:
        yield _(
            "This release was frozen by Polyseme 0.1.0, which kept neither the anchoring result "
            "nor changes of settings. Freeze a new release to get the anchoring result."
        )
    elif not facts.anchoring:
        yield _(
            "There is no anchoring result: it needs labels given with a suggestion, and a control "
            "group."
        )
    if facts.total.kappa["value"] is None:
        yield _("There is no kappa: too few items have two labels, or the answers never vary.")
    sources = dataset.inventory, *dataset.corpora
    if unknown := [each.name for each in sources if not (each.origin and each.licence)]:
        message = _("The origin or the licence is not stated for: %s. Complete references.bib.")
        yield message % ", ".join(dict.fromkeys(unknown))


def _store(folder: Path, files: Iterable[tuple[str, str | bytes]]) -> None:
    folder.mkdir(exist_ok=True)
    for name, content in files:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
