"""Drawing a word's lines, and having a worker read them."""

from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.campaigns.sampling import Sampling, draw_word
from annotation.jobs.queueing import enqueue
from annotation.models import Job, Sorting
from annotation.suggestions.sources import Source
from core import limits
from core.errors import PolysemeError
from core.lemmas import Word, base_lemma
from core.spans import as_spans
from corpora.models import Corpus, Occurrence
from corpora.searching import ConcordanceLine, document_of, line_in
from senses.formats.records import ExampleRecord
from senses.wsd import Target

LINES_A_DRAW = 100
_JOB_KIND = "read_lines"


class Line(NamedTuple):
    occurrence: int
    text: str
    start: int
    end: int
    pieces: list[list[int]] | None
    key: str
    document: str
    corpus: str

    @property
    def target(self) -> Target:
        return Target(self.text, self.start, self.end)

    def shown(self) -> ConcordanceLine:
        place = self.start, self.end, as_spans(self.pieces)
        return line_in(self.key, self.text, self.document, *place)

    def example(self) -> ExampleRecord:
        source = ", ".join(filter(None, [self.corpus, self.document]))
        return ExampleRecord(self.text, self.start, self.end, source)


def lines_of(sorting: Sorting) -> list[Line]:
    return [Line(**line) for line in sorting.lines]


def start_sorting(corpus: Corpus, typed: str, pos: str, *, actor: User) -> tuple[Sorting, bool]:
    """Return the word's sorting in this corpus, and whether it is new."""
    word = Word(base_lemma(typed, pos, corpus.language), pos)
    if not (lines := _draw(corpus, word, [])):
        message = _("“%(corpus)s” has no %(pos)s whose lemma is “%(lemma)s”.")
        raise PolysemeError(message % {"corpus": corpus.name, "pos": pos, "lemma": word.lemma})
    with transaction.atomic():
        sorting, is_new = Sorting.objects.get_or_create(
            corpus=corpus,
            lemma=word.lemma,
            pos=pos,
            defaults={"lines": lines, "language": corpus.language},
        )
        if is_new:
            sorting.steps.create(number=0)
            request_reading(sorting, actor=actor)
    return sorting, is_new


def draw_more(sorting: Sorting, seen: int, *, actor: User) -> None:
    """Add lines, unless someone has since the page that showed `seen` of them."""
    if len(sorting.lines) != seen:
        return
    if seen >= limits.SORTED_LINES:
        raise PolysemeError(_("A word has %d lines at most.") % limits.SORTED_LINES)
    word, corpus = Word(sorting.lemma, sorting.pos), sorting.corpus
    if not (more := _draw(corpus, word, lines_of(sorting)) if corpus else []):
        raise PolysemeError(_("The corpus has no other sentence with this word."))
    with transaction.atomic():
        # Of two draws at once, the second finds a line past those that it saw.
        unchanged = Sorting.objects.filter(pk=sorting.pk, **{f"lines__{seen}__isnull": True})
        if unchanged.update(lines=[*sorting.lines, *more]):
            request_reading(sorting, actor=actor)


def _draw(corpus: Corpus, word: Word, held: list[Line]) -> list[dict[str, Any]]:
    count = min(len(held) + LINES_A_DRAW, limits.SORTED_LINES)
    sampling = Sampling(per_lemma=count, drop_repeats=True)
    ids = draw_word(corpus, word, sampling, {line.occurrence for line in held})
    rows = Occurrence.objects.filter(pk__in=ids).select_related("sentence")
    return [
        Line(
            *(row.pk, row.sentence.text, row.start, row.end, row.pieces, row.key),
            document=document_of(row.sentence),
            corpus=corpus.name,
        )._asdict()
        for row in rows.defer("sentence__source").order_by("pk")
    ]


def request_reading(sorting: Sorting, *, actor: User) -> Job:
    return enqueue(_JOB_KIND, {"sorting": sorting.pk}, requested_by=actor, key=_job_key(sorting))


def last_reading(sorting: Sorting) -> Job | None:
    return Job.objects.filter(key=_job_key(sorting)).order_by("pk").last()


def _job_key(sorting: Sorting) -> str:
    return f"{_JOB_KIND} {sorting.pk}"


def run_reading(job: Job) -> dict[str, Any] | None:
    row = Sorting.objects.filter(pk=job.parameters["sorting"])
    if (sorting := row.first()) is None:
        return {}
    writer = Source(settings.DEFAULT_ENCODER).writer()
    missing = writer.missing(line.target for line in lines_of(sorting))
    job.done, job.total = len(sorting.lines) - len(missing), len(sorting.lines)
    writer.add(missing[: writer.step])
    if missing[writer.step :]:
        return None
    row.update(vector_set=writer.vector_set)
    return {"sorting": sorting.pk}
