"""The dataset card. It is always in English, since its bytes may not depend on who asks."""

import json
import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt

from annotation.exports.card_figures import agreement_section, items_section, statistics_section
from annotation.exports.card_protocol import protocol_section
from annotation.exports.formats import FORMATS
from annotation.exports.layouts import EXAMPLES
from annotation.exports.markdown import escape, paragraphs, table
from annotation.exports.options import Options
from annotation.exports.records import Dataset
from annotation.exports.summary import Summary
from annotation.exports.tables import NUMBER_COLUMNS, SPANS, gold_columns

CARD_MARK = "\ntags:\n- word-sense-disambiguation\n- polyseme\n"
NOTICE = "inventory/NOTICE.txt"

_WIKTIONARY = re.compile("wiktionary|wiktionnaire|wiktextract|dbnary", re.IGNORECASE)
_FILES = {
    "details/left-out.csv": "Each item left out, with the reason",
    "inventory/senses.csv": "The senses of the campaign's lemmas",
    NOTICE: "What the inventory's makers say of its licence and of how to cite it",
    "labels/labels.csv": "Each annotator's current and blind labels, under a pseudonym",
    "labels/occurrences.csv": "The occurrences that those labels are on",
    "work/items.csv": "The items that people worked on, and which of them were controls",
    "work/labels.csv": "Every answer, with its comment, time and suggestion: may name people",
    "work/decisions.csv": "Every act of an adjudicator, with its reason: may name people",
}


def dataset_card(dataset: Dataset, options: Options, summary: Summary, files: Sequence[str]) -> str:
    blocks = [
        "\n".join(_front_matter(dataset, options, summary)),
        *_introduction(dataset, summary),
        *_sources(dataset, summary),
        *protocol_section(dataset.protocol),
        *items_section(summary),
        *agreement_section(dataset, options),
        *statistics_section(dataset, summary),
        "## Files",
        " ".join([*_choices(options), *_pairing(options, summary)]),
        table(("File", "Content"), [(name, _content(name, options)) for name in files]),
        "`sha256sum -c SHA256SUMS` checks them.",
    ]
    return "\n\n".join(blocks) + "\n"


def card_html(card: str) -> str:
    """Render a card for a page that has its own title."""
    body = card.partition("\n---\n\n# ")[2].partition("\n")[2]
    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(body))


def _front_matter(dataset: Dataset, options: Options, summary: Summary) -> Iterator[str]:
    """Yield the metadata of the Hugging Face Hub, by which `load_dataset` opens the folder."""
    yield f"---\npretty_name: {json.dumps(dataset.name)}"
    if dataset.language:
        yield f"language:\n- {json.dumps(dataset.language)}"
    yield CARD_MARK.strip()
    is_csv = options.format == "csv" and not dataset.keeps_faults
    if options.format == "jsonl" or is_csv:
        yield "configs:\n- config_name: default"
        if is_csv:
            # Or the words `null` and `nan` would be missing values.
            yield "  na_filter: false"
        yield "  data_files:"
        for split in filter(summary.splits.get, summary.splits):
            path = f"{options.place(split, dataset.name)}.{options.format}"
            yield f"  - split: {split or 'train'}\n    path: {json.dumps(path)}"
        # Without declared types, a column of ids that look like dates is read as dates.
        yield "dataset_info:\n  features:"
        for column in gold_columns(
            with_text=options.with_text, with_spans=not dataset.keeps_faults
        ):
            yield f"  - name: {column}\n    {_type_of(column, is_csv=is_csv)}"
    yield "---"


def _type_of(column: str, *, is_csv: bool) -> str:
    if column == SPANS and not is_csv:
        return "sequence:\n      sequence: int64"
    return "dtype: int64" if column in NUMBER_COLUMNS else "dtype: string"


def _introduction(dataset: Dataset, summary: Summary) -> Iterator[str]:
    yield f"# {escape(dataset.name)}"
    campaign = escape(dataset.campaign)
    state = (
        f"This is release {escape(dataset.release)} of the campaign {campaign}, "
        f"frozen on {dataset.frozen_on}."
        if dataset.release
        else f"This is the present gold of the campaign {campaign}. It may change: cite a release."
    )
    yield (
        f"A gold word-sense dataset made with Polyseme. Occurrences: {summary.gold.items:,}. "
        f"Lemmas: {len(summary.gold.types):,}. {state}"
    )
    if dataset.notes:
        yield escape(dataset.notes) if dataset.keeps_faults else paragraphs(dataset.notes)


def _sources(dataset: Dataset, summary: Summary) -> Iterator[str]:
    yield "## Sources and licences"
    roles = [("Inventory", dataset.inventory)]
    for corpus in dataset.corpora:
        count = summary.corpora[corpus.name]
        roles.append((f"Corpus: {count:,} of the items ({count / summary.gold.items:.0%})", corpus))
    rows = [
        (role, source.name, source.origin or "not stated", source.licence or "not stated")
        for role, source in roles
    ]
    yield table(("Role", "Name", "Origin", "Licence"), rows)
    if revisions := dataset.protocol.get("revisions"):
        yield f"The senses were revised during the campaign. Revisions and undoings: {revisions}."
    if dataset.inventory.notice:
        yield f"Whoever passes on the inventory's glosses and examples must keep `{NOTICE}` too."
    if _is_from_wiktionary(dataset):
        yield (
            "Glosses and examples are by the contributors of Wiktionary, under "
            "[CC BY-SA 4.0](https://creativecommons.org/licenses/by-sa/4.0/). The column `url` of "
            "`inventory/senses.csv` gives each entry's page where it is known. "
            "Whoever passes them on must credit the contributors and keep that licence."
        )


def _is_from_wiktionary(dataset: Dataset) -> bool:
    places = [dataset.inventory.origin, *(entry.url for entry in dataset.entries)]
    return any(_WIKTIONARY.search(place) for place in places)


def _choices(options: Options) -> Iterator[str]:
    yield f"The format is {FORMATS[options.format].title}."
    if FORMATS[options.format].is_table:
        yield "Offsets count code points from 0, with the end excluded."
    if options.level == "coarse":
        yield "Each group of senses is given as one sense."
    if options.level == "synset":
        yield "Each sense is given by the id of its synset, where it has one."
    if options.min_per_sense > 1:
        yield f"Senses with fewer than {options.min_per_sense} items are left out."
    if options.balance:
        yield f"A lemma's senses are sampled down to the size of its rarest (seed {options.seed})."
    if options.split:
        shares = "/".join(map(str, options.split))
        how = "stratified by sense" if options.split_by == "sense" else "disjoint by lemma"
        yield f"Train, dev and test ({shares}, seed {options.seed}) are {how}."
        yield "They share no sentence."
    if not options.with_text:
        yield "The text is withheld: `text_sha256` is the SHA-256 of the sentence in UTF-8."


def _pairing(options: Options, summary: Summary) -> Iterator[str]:
    if summary.pairs is not None:
        yield (
            f"The items counted above gave {summary.pairs:,} pairs (seed {options.seed}), half of "
            "each lemma's with the same sense. An item is in one pair of each kind at most."
        )


def _content(name: str, options: Options) -> str:
    if name.startswith(f"{options.place(EXAMPLES, '')}."):
        return "The inventory's examples, as a training set"
    return _FILES.get(name, "Gold")
