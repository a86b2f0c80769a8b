"""Making an inventory of the senses that were found."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.lab.sorting.board import Board
from annotation.models import Sorting
from core import limits
from core.errors import PolysemeError
from core.languages import language_code
from senses.formats.records import EntryRecord
from senses.importing import store_inventory
from senses.models import Inventory


def make_inventory(name: str, sortings: Sequence[Sorting]) -> Inventory:
    """Only the lines that a person placed become examples. The sortings stay as they are."""
    if len({(each.lemma, each.pos) for each in sortings}) < len(sortings):
        raise PolysemeError(_("A word is ticked twice. Keep it from one corpus only."))
    corpora = [each.corpus for each in sortings if each.corpus]
    inventory = Inventory(
        name=name,
        language=_language(sortings),
        source=_listed(corpus.source or corpus.name for corpus in corpora),
        # The examples are the corpora's sentences.
        licence=_listed(corpus.licence for corpus in corpora),
        dump_date=timezone.localdate(),
    )
    store_inventory(inventory, [_entry(sorting) for sorting in sortings])
    Sorting.objects.filter(pk__in=[each.pk for each in sortings]).update(inventory=inventory)
    return inventory


def _language(sortings: Sequence[Sorting]) -> str:
    languages = {language_code(each.language): each.language for each in sortings if each.language}
    if len(languages) > 1:
        raise PolysemeError(_("These words are in several languages. An inventory has one."))
    return next(iter(languages.values()), "")


def _entry(sorting: Sorting) -> EntryRecord:
    board = Board(sorting)
    if not board.senses:
        raise PolysemeError(_("“%s” has no sense yet.") % sorting.lemma)
    senses = []
    for sense, placed, _suggested in board.senses:
        typical = placed.lines[: limits.SORTED_EXAMPLES]
        senses.append(replace(sense, examples=tuple(board.lines[n].example() for n in typical)))
    return EntryRecord(sorting.lemma, sorting.pos, tuple(senses))


def _listed(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, texts)))
