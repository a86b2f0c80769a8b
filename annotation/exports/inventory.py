"""The inventory that goes along with the gold, and its examples as a training set."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from annotation.exports.records import GoldItem, GoldSentence
from annotation.exports.tables import open_csv
from core.lemmas import EVERY_LEMMA
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord

_COLUMNS = (
    *("sense", "lemma", "pos", "gloss", "example", "source"),
    *("number", "tags", "url", "pronominal"),
)


def write_senses(
    path: Path, entries: Sequence[EntryRecord], *, with_examples: bool, keeps_faults: bool = False
) -> None:
    """Write a row for each example of a sense, or one row for a sense that has none."""
    columns = _COLUMNS[:-1] if keeps_faults else _COLUMNS
    senses = (sense for entry in entries for sense in entry.senses)
    more = [*dict.fromkeys(name for sense in senses for name in _details(sense))]
    with open_csv(path, [*columns, *more]) as add_row:
        for entry in entries:
            for sense in entry.senses:
                start = sense.key, entry.lemma, entry.pos, sense.gloss
                pronominal = "yes" if sense.pronominal else "no"
                end = sense.number, ", ".join(sense.tags), entry.url, pronominal
                details = _details(sense)
                for example in (sense.examples if with_examples else ()) or [ExampleRecord("")]:
                    row = (*start, _marked(example), example.source, *end)[: len(columns)]
                    add_row((*row, *(details.get(name, "") for name in more)))


def _details(sense: SenseRecord) -> dict[str, str]:
    """The cells of the columns that are written only where some sense fills them."""
    words = {"synonyms": ", ".join(sense.synonyms), "hypernyms": ", ".join(sense.hypernyms)}
    cells = {"synset": sense.synset, **words}
    cells |= {title: text for title, text in sense.notes if title not in (*_COLUMNS, *cells)}
    return {name: cell for name, cell in cells.items() if cell}


def _marked(example: ExampleRecord) -> str:
    text, start, end = example.text, example.start, example.end
    return text if start is None else f"{text[:start]}**{text[start:end]}**{text[end:]}"


def example_sentences(entries: Iterable[EntryRecord]) -> Iterator[GoldSentence]:
    """Yield the examples in which the target was found, as gold for their sense."""
    position = 0
    for entry in entries:
        for sense in entry.senses:
            for example in sense.examples:
                if example.start is None or example.end is None:
                    continue
                key, span = f"examples.s{position:03d}.t000", (example.start, example.end)
                # A tagset's example shows any word, of which only the form is known.
                is_any = entry.lemma == EVERY_LEMMA
                lemma = example.text[example.start : example.end].lower() if is_any else entry.lemma
                item = GoldItem(
                    key, lemma, entry.pos, *span, answers=(sense.key,), decision="example"
                )
                yield GoldSentence(
                    example.text, (item,), "examples", position, document=example.source
                )
                position += 1
