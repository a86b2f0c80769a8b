"""Write gold into a folder, with its inventory, its dataset card and checksums."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from annotation.exports.archive import file_names, sha256
from annotation.exports.card import NOTICE, dataset_card
from annotation.exports.coarse import by_synset, coarsen
from annotation.exports.draws import letters
from annotation.exports.formats import FORMATS
from annotation.exports.inventory import example_sentences, write_senses
from annotation.exports.layouts import EXAMPLES
from annotation.exports.options import Options
from annotation.exports.reasons import explain_left_out
from annotation.exports.records import Dataset, GoldSentence, Sentences
from annotation.exports.selection import kept_items, select
from annotation.exports.splits import plan_splits
from annotation.exports.summary import Summary
from annotation.exports.tables import (
    SPANS,
    occurrence_columns,
    occurrence_row,
    open_csv,
    spans_cell,
)
from annotation.exports.target import Target, Write, create_text
from annotation.exports.work import open_work
from core.errors import ConflictError
from core.translation import gettext as _

CARD = "README.md"
CHECKSUMS = "SHA256SUMS"
_LABEL_COLUMNS = ("occurrence", "lemma", "annotator", "label", "blind_label")


def write_export(folder: Path, dataset: Dataset, sentences: Sentences, options: Options) -> Summary:
    """Fill an empty folder. The same gold and options always give the same bytes."""
    if options.with_work and dataset.version == 1:
        message = _(
            "Polyseme 0.1.0 froze this release without comments or times. Freeze a new one."
        )
        raise ConflictError(message)
    if options.level == "coarse":
        dataset, sentences = coarsen(dataset, sentences)
    elif options.level == "synset":
        dataset, sentences = by_synset(dataset, sentences)
    about = dataset.name, dataset.language, dataset.glosses()
    target = Target(folder, *about, options.with_text, dataset.keeps_faults, seed=options.seed)
    summary = Summary(with_work=options.with_work)
    examples = list(example_sentences(dataset.entries))
    # A sense made during the campaign takes examples from the corpus; they must not train a model.
    unseen = set(map(letters, examples))
    _write_gold(target, _crossing_off(select(sentences, options), unseen), options, summary)
    summary.pairs = target.written.get("pairs")
    if not summary.gold.items:
        message = _("There is no gold to export yet, so nothing was written.")
        raise ConflictError(" ".join([message, *explain_left_out(summary.left_out)]))
    write_senses(
        folder / "inventory/senses.csv",
        dataset.entries,
        with_examples=options.with_text,
        keeps_faults=dataset.keeps_faults,
    )
    if dataset.inventory.notice:
        with create_text(folder / NOTICE) as file:
            file.write(f"{dataset.inventory.notice}\n")
    _write_examples(
        target, [each for each in examples if letters(each) in unseen], options, summary
    )
    card = dataset_card(dataset, options, summary, file_names(folder))
    with create_text(folder / CARD) as file:
        file.write(card)
    summary.checksums = {name: sha256(folder / name) for name in file_names(folder)}
    with create_text(folder / CHECKSUMS) as file:
        file.writelines(f"{digest}  {name}\n" for name, digest in summary.checksums.items())
    return summary


def _crossing_off(sentences: Sentences, texts: set[str]) -> Sentences:
    def cross_off() -> Iterator[GoldSentence]:
        for sentence in sentences():
            if texts and kept_items(sentence):
                texts.discard(letters(sentence))
            yield sentence

    return cross_off


def _write_gold(target: Target, sentences: Sentences, options: Options, summary: Summary) -> None:
    place = plan_splits(sentences, options)
    summary.splits.update(dict.fromkeys(options.shares, 0))
    writers: dict[str, Write] = {}
    with ExitStack() as files:
        write_details = files.enter_context(_open_details(target, options, summary))
        for split, sentence in map(place, sentences()):
            write_details(sentence)
            items = kept_items(sentence)
            if not items and not (options.whole_corpus and sentence.source_format == "conllu"):
                continue
            if split not in writers:
                writers[split] = files.enter_context(_open_part(target, split, options))
            writers[split](sentence._replace(items=items))
            summary.gold.add(items)
            summary.splits[split] += len(items)
            summary.corpora[sentence.corpus] += len(items)
            for item in items:
                summary.decisions[item.decision] += 1


def _open_part(target: Target, part: str, options: Options) -> AbstractContextManager[Write]:
    path = target.folder / options.place(part, target.name)
    return FORMATS[options.format].open_writer(replace(target, folder=path.parent, name=path.name))


@contextmanager
def _open_details(target: Target, options: Options, summary: Summary) -> Iterator[Write]:
    with ExitStack() as files:
        columns = "occurrence", "lemma", "reason"
        path = target.folder / "details" / "left-out.csv"
        add_left_out = files.enter_context(open_csv(path, columns))
        writers = []
        if options.with_labels:
            writers.append(files.enter_context(_open_labels(target, options, summary)))
        if options.with_work:
            work = open_work(target.folder / "work", with_text=options.with_text)
            writers.append(files.enter_context(work))

        def write(sentence: GoldSentence) -> None:
            for item in sentence.items:
                if item.left_out:
                    summary.left_out[str(item.left_out)] += 1
                    add_left_out((item.key, item.lemma, item.left_out))
            for write_more in writers:
                write_more(sentence)

        yield write


@contextmanager
def _open_labels(target: Target, options: Options, summary: Summary) -> Iterator[Write]:
    """Write every label, those on items left out too: they are where annotators disagree."""
    folder, with_spans = target.folder / "labels", not target.keeps_faults
    columns = [*occurrence_columns(with_text=options.with_text), *[SPANS] * with_spans]
    summary.labels = 0
    with (
        open_csv(folder / "occurrences.csv", columns) as add_occurrence,
        open_csv(folder / "labels.csv", _LABEL_COLUMNS) as add_label,
    ):

        def write(sentence: GoldSentence) -> None:
            for item in sentence.items:
                if item.labels:
                    row = occurrence_row(sentence, item, with_text=options.with_text)
                    add_occurrence((*row, spans_cell(item)) if with_spans else row)
                for label in item.labels:
                    add_label((item.key, item.lemma, *label))
                summary.labels = (summary.labels or 0) + len(item.labels)

        yield write


def _write_examples(
    target: Target, examples: list[GoldSentence], options: Options, summary: Summary
) -> None:
    for sentence in examples:
        summary.examples.add(sentence.items)
    if examples and options.with_text:
        with _open_part(target, EXAMPLES, options) as write:
            for sentence in examples:
                write(sentence)
