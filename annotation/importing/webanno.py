"""A WebAnno or INCEpTION project, as a campaign that goes on where it stopped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.importing.assembly import Annotations, assemble, check_names, meanings
from annotation.importing.authors import BY_NAME, Authors
from annotation.importing.senses import SenseIndex, word_in_key
from annotation.models import Campaign
from core import limits
from core.bulk import batched
from core.faults import check_each
from core.lemmas import EVERY_LEMMA, Word
from core.pos import VERB
from core.progress import Progress, ignore_progress
from core.spans import Span, joined
from core.text import normalise_lemma
from corpora.formats import OccurrenceRecord, SentenceRecord
from corpora.formats.checks import check_sentence
from corpora.formats.reflexive import with_reflexive
from corpora.formats.webanno import AnnotatedSentence, Mark, read_layer, survey_project
from senses.formats.keys import counter_stem
from senses.models import Inventory, Sense


def import_webanno(
    name: str,
    paths: Sequence[Path],
    *,
    layer: str = "",
    feature: str = "",
    inventory: Inventory | None = None,
    pos: str = VERB,
    lemma: str = "",
    overlap: int = 2,
    as_gold: bool = False,
    authors: Authors = BY_NAME,
    manager: User | None = None,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Make a corpus and a campaign with each annotator's labels and the curator's decisions.

    `pos` and `lemma` are for the spans of which nothing tells one.
    """
    check_names(name, inventory)
    chosen = survey_project(paths, progress=progress).choose(layer, feature)
    notes: Counter[str] = Counter()
    annotated = read_layer(
        paths, chosen.layer, chosen.feature, as_gold=as_gold, notes=notes, progress=progress
    )
    sentences, annotations = _records(annotated, inventory, Word(lemma, pos), notes)
    # Nobody saw a suggestion for these labels; a manager may turn suggestions on later.
    campaign = Campaign(name=name, overlap=overlap, suggestions=Campaign.Suggestions.OFF)
    report = assemble(
        campaign,
        sentences,
        annotations,
        inventory=inventory,
        manager=manager,
        notes=notes,
        progress=progress,
        authors=authors,
    )
    return {**report, "layer": chosen.layer, "feature": chosen.feature}


def check_project(
    annotated: Sequence[AnnotatedSentence], inventory: Inventory, default: Word
) -> None:
    """Raise the answers that an import would refuse, and write nothing."""
    sentences, annotations = _records(annotated, inventory, default, Counter())
    found = [occurrence for sentence in sentences for occurrence in sentence.occurrences]
    senses = SenseIndex(inventory, (occurrence.lemma for occurrence in found))

    def check(each: OccurrenceRecord) -> None:
        said = replace(annotations[each.key], headword=each.lemma)
        meanings(senses, senses.word(Word(each.lemma, each.pos)), said)

    check_each(check, found)


def _words_by_key(inventory: Inventory, values: Iterable[str]) -> dict[str, set[Word]]:
    senses = Sense.objects.of(inventory.pk).values_list("key", "entry__lemma", "entry__pos")
    words = defaultdict(set)
    for batch in batched(values):
        for key, lemma, pos in senses.filter(key__in=batch):
            words[key].add(Word(lemma, pos))
    return words


def _records(
    annotated: Sequence[AnnotatedSentence],
    inventory: Inventory | None,
    default: Word,
    notes: Counter[str],
) -> tuple[list[SentenceRecord], dict[str, Annotations]]:
    marks = (mark for found in annotated for mark in found.marks.values())
    values = {answer for mark in marks for answer in (*mark.decision, *mark.labels.values())}
    words = _words_by_key(inventory, values) if inventory else {}
    sentences, annotations = [], {}
    documents: dict[str, int] = {}
    for position, found in enumerate(annotated):
        sentence, occurrences = found.sentence, []
        document = documents.setdefault(sentence.document, len(documents))
        others = _other_pieces(found)
        for index, span in enumerate(sorted(found.marks.keys() - others.keys())):
            mark = found.marks[span]
            word = _word(mark, sentence.text, words, default, notes)
            key = mark.key or f"d{document:03}.s{position:03}.t{index:03}"
            own = [other for other in others if others[other] == key]
            pieces = joined(sentence.text, [span, *own]) if own else ()
            target = OccurrenceRecord(*word, *span, key, pieces=pieces)
            occurrences.append(with_reflexive(target, sentence.text, ""))
            annotations[key] = Annotations(sentence.file, sentence.line, mark.decision, mark.labels)
        sentences.append(check_sentence(replace(sentence, occurrences=tuple(occurrences))))
    return sentences, annotations


def _other_pieces(found: AnnotatedSentence) -> dict[Span, str]:
    """The spans that say nothing but the id of another, whose expression they go on with."""
    keys = {mark.key for mark in found.marks.values() if mark.key and mark.lemma}
    bare = (pair for pair in found.marks.items() if not (pair[1].lemma or pair[1].labels))
    return {span: mark.key for span, mark in bare if mark.key in keys and not mark.decision}


def _word(
    mark: Mark, text: str, words: dict[str, set[Word]], default: Word, notes: Counter[str]
) -> Word:
    """Ask the inventory, then the project's own layers, then the keys; else take the form."""
    answers, pos = [*mark.decision, *mark.labels.values()], mark.pos
    # A synset's key has several words, and a tagset's tells only a part of speech.
    for answer in (each for each in answers if len(words.get(each, ())) == 1):
        (known,) = words[answer]
        if known.lemma == EVERY_LEMMA:
            pos = known.pos
        # A mere `1` may be meant for another lemma.
        elif not mark.lemma or counter_stem(answer) is None:
            return known
    spelt = next(filter(None, map(word_in_key, answers)), Word("", ""))
    lemma = mark.lemma or spelt.lemma or default.lemma
    if not lemma:
        notes[_("Spans without a lemma, filed under their own words")] += 1
        lemma = text[mark.start : mark.end].lower()[: limits.LEMMA_CHARACTERS]
    return Word(normalise_lemma(lemma), pos or spelt.pos or default.pos)
