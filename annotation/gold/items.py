"""A campaign's items as they stood at one instant, set aside to be read at leisure."""

import json
import marshal
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import IO, Any

from django.db.models import Case, TextField, When
from django.db.models.functions import Cast
from django.utils.crypto import salted_hmac

from annotation.exports import GoldItem, Reason
from annotation.gold.readings import as_read
from annotation.models import Campaign, Item
from annotation.models.selections import Selection, among
from core.bulk import batched
from core.spans import as_spans

# A corpus's id, a sentence's position in it, and the sentence's items.
Placed = tuple[int, int, tuple[GoldItem, ...]]

_PLACE = ("occurrence__corpus_id", "occurrence__sentence__position")
_TARGET = (
    "key",
    "lemma__lemma",
    "lemma__pos",
    *(f"occurrence__{n}" for n in ("start", "end", "token")),
)
_EXTENT = ("occurrence__pieces", "occurrence__words")
_STATE = ("selected", "status", "decision__kind", Cast("decision__answers", TextField()))
_SLOT = tuple(
    f"assignments__{label}__{field}"
    for label in ("label", "blind_label")
    for field in ("annotator_id", "answer")
)
_REASONS: dict[str, str] = {
    Item.Status.OPEN: Reason.UNFINISHED,
    Item.Status.DISPUTED: Reason.DISPUTED,
    Item.Status.DROPPED: Reason.DROPPED,
    Item.Status.DECIDED: Reason.EXCLUDED,
}


class ItemSpool:
    """Holds the answer of a single query, which no label or decision can come in the middle of.

    Reading the query itself while writing a job's progress would fail on SQLite.
    """

    def __init__(
        self, file: IO[bytes], campaign: Campaign, selection: Selection, *, with_labels: bool
    ) -> None:
        self._file = file
        self._pseudonym = cache(lambda user_id: pseudonym(campaign, user_id))
        self._answers = cache(lambda text: tuple(json.loads(text or "[]")))
        self._sizes: list[int] = []
        items = Item.objects.regular().filter(campaign=campaign)
        items = items.annotate(selected=Case(When(among(selection), then=1), default=0))
        rows = items.order_by(*_PLACE, "occurrence__start", "pk").values_list(
            *_PLACE, *_TARGET, *_EXTENT, *_STATE, *(_SLOT if with_labels else ())
        )
        for batch in batched(rows.iterator()):
            self._sizes.append(file.write(marshal.dumps(batch)))

    def __iter__(self) -> Iterator[Placed]:
        for (corpus_id, position), rows in groupby(self._rows(), key=itemgetter(0, 1)):
            items = tuple(self._item(list(slots)) for _key, slots in groupby(rows, itemgetter(2)))
            yield corpus_id, position, items

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        self._file.seek(0)
        for size in self._sizes:
            yield from marshal.loads(self._file.read(size))

    def _item(self, rows: list[tuple[Any, ...]]) -> GoldItem:
        target, (pieces, words, selected, status, kind, stored) = rows[0][2:8], rows[0][8:14]
        extent = (as_spans(pieces), tuple(words or ())) if pieces or words else ((), ())
        if not selected:
            return GoldItem._make((*target, (), "", Reason.WITHHELD, (), *extent))
        answers = self._answers(stored)
        labels = self._labels(row[14:] for row in rows) if rows[0][14:] else ()
        left_out = "" if answers else _REASONS[status]
        return as_read(GoldItem._make((*target, answers, kind or "", left_out, labels, *extent)))

    def _labels(self, slots: Iterable[tuple[Any, ...]]) -> tuple[tuple[str, str, str], ...]:
        # A slot that changed hands keeps the blind label of its first holder.
        current, blind = {}, {}
        for annotator, answer, blind_annotator, blind_answer in slots:
            current[annotator], blind[blind_annotator] = answer, blind_answer
        return tuple(
            sorted(
                (self._pseudonym(user_id), current.get(user_id, ""), blind.get(user_id, ""))
                for user_id in (current.keys() | blind.keys()) - {None}
            )
        )


def pseudonym(campaign: Campaign, user_id: int, role: str = "annotator") -> str:
    """The same in all of a campaign's exports, and no clue to a name or to another campaign."""
    # One for each role: an adjudicator's acts are signed on the site, and would give theirs away.
    salt = "polyseme.pseudonym" + ("" if role == "annotator" else f".{role}")
    digest = salted_hmac(salt, f"{campaign.pk} {user_id}", algorithm="sha256")
    return f"{role}-{digest.hexdigest()[:10]}"
