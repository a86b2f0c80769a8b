"""The changes to a sorting. Each names the version that it was made on, and can be undone."""

from collections.abc import Callable
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Sorting
from core import limits
from core.errors import ConflictError, PolysemeError
from senses.editing import ListedSense
from senses.sorting import Sorted

# Takes the state, and the key for a sense that it makes.
Edit = Callable[[Sorted, str], Sorted]


def state_of(sorting: Sorting) -> Sorted:
    step = sorting.steps.get(number=sorting.step)
    places = {int(line): place for line, place in step.places.items()}
    return Sorted([ListedSense.from_json(sense) for sense in step.senses], places)


@transaction.atomic
def change(sorting: Sorting, seen: int, edit: Edit) -> None:
    number = sorting.step + 1
    _advance(sorting, seen, number)
    before = state_of(sorting)
    # No version comes twice, so a key never names two senses.
    after = edit(before, f"{'_'.join(sorting.lemma.split())}.{sorting.pos}.s{seen + 1}")
    if after == before:
        raise PolysemeError(_("These lines are there already."))
    if len(after.senses) > limits.SORTED_SENSES:
        raise PolysemeError(_("A word has %d senses at most.") % limits.SORTED_SENSES)
    sorting.steps.exclude(number__range=(number - limits.UNDONE_STEPS, sorting.step)).delete()
    senses = [asdict(sense) for sense in after.senses]
    sorting.steps.create(number=number, senses=senses, places=after.places)


@transaction.atomic
def travel(sorting: Sorting, seen: int, steps: int) -> None:
    """Undo with -1, and redo with 1."""
    _advance(sorting, seen, max(0, sorting.step + steps))
    if not can_travel(sorting, steps):
        raise PolysemeError(_("There is no such step to go to."))


def can_travel(sorting: Sorting, steps: int) -> bool:
    return sorting.steps.filter(number=sorting.step + steps).exists()


@transaction.atomic
def delete_sorting(sorting: Sorting, seen: int) -> None:
    _advance(sorting, seen, sorting.step)
    sorting.delete()


def _advance(sorting: Sorting, seen: int, step: int) -> None:
    """Of two changes at once, the second waits for the row, and then finds another version."""
    row = Sorting.objects.filter(pk=sorting.pk, version=sorting.version)
    values = {"version": sorting.version + 1, "step": step, "changed_at": timezone.now()}
    if seen != sorting.version or not row.update(**values):
        lead = _("Nothing has been done, as this has changed since you saw it.")
        raise ConflictError(f"{lead} {_('Check the page, then send it again.')}")
