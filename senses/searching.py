"""Looking words up in an inventory."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Case, Min, Q, QuerySet, When

from core import limits
from core.languages import language_code
from core.lemmas import LemmaIndex, lemma_key
from core.pos import VERB
from core.text import fold, normalise_lemma
from senses.models import Entry, Inventory, Sense


@dataclass
class Hit:
    """A lemma in a list of results, with the sense that stands for it."""

    lemma: str
    pos: str
    entry_id: int
    sense_count: int
    sense: Sense | None


def lemma_index(inventory: Inventory) -> LemmaIndex:
    words = Entry.objects.of(inventory.pk).values_list("lemma", "pos")
    return LemmaIndex(words, inventory.language)


def as_listed(inventory: Inventory, lemma: str, pos: str) -> str:
    """Return one typed lemma as the inventory spells it, without reading all of its entries."""
    near = Entry.objects.of(inventory.pk).filter(_holding(inventory, lemma))
    return LemmaIndex(near.values_list("lemma", "pos"), inventory.language).filed(lemma, pos).lemma


def find_lemmas(inventory: Inventory, query: str, *, in_glosses: bool) -> QuerySet:
    """Rows of `lemma`, `pos` and `entry_id`, alphabetical, with exact and leading matches first."""
    query = _typed(query)
    entries = Entry.objects.of(inventory.pk)
    if query and in_glosses:
        senses = Sense.objects.offered(inventory.pk).filter(_gloss_has(query))
        entries = entries.filter(pk__in=senses.order_by().values("entry_id"))
    elif query:
        entries = entries.filter(_holding(inventory, query))
    rows = entries.values("folded", "lemma", "pos").annotate(entry_id=Min("pk"))
    leading = Case(When(folded__startswith=fold(query), then=0), default=1)
    return rows.order_by(*([] if in_glosses else [leading]), "folded", "lemma", "pos")


def describe_lemmas(inventory: Inventory, rows: list[dict[str, Any]], gloss: str = "") -> list[Hit]:
    """Give each row its number of senses, and its first sense whose gloss has that text."""
    hits = {(r["lemma"], r["pos"]): Hit(r["lemma"], r["pos"], r["entry_id"], 0, None) for r in rows}
    senses = Sense.objects.offered(inventory.pk).filter(entry__lemma__in=[r["lemma"] for r in rows])
    shown = set(senses.filter(_gloss_has(_typed(gloss))).values_list("pk", flat=True))
    for sense in senses.select_related("entry").defer("examples"):
        if hit := hits.get((sense.entry.lemma, sense.entry.pos)):
            hit.sense_count += 1
            hit.sense = hit.sense or (sense if sense.pk in shown else None)
    return list(hits.values())


def _holding(inventory: Inventory, typed: str) -> Q:
    key = lemma_key(typed, VERB, language_code(inventory.language))
    return Q(folded__contains=fold(typed)) | Q(folded__contains=fold(key))


def _typed(query: str) -> str:
    return normalise_lemma(query[: limits.LEMMA_CHARACTERS].replace("\0", ""))


def _gloss_has(text: str) -> Q:
    # SQLite ignores the case of ASCII letters only, and glosses have both apostrophes.
    cases = {text, text.lower(), text.capitalize()}
    cases |= {case.replace("oe", "œ").replace("Oe", "Œ").replace("ae", "æ") for case in cases}
    cases |= {case.replace("œ", "oe") for case in cases}
    spellings = cases | {case.replace("'", "’") for case in cases}
    return Q(*(Q(gloss__icontains=spelling) for spelling in spellings), _connector=Q.OR)
