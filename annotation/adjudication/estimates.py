"""Dawid and Skene's estimate on a campaign's labels. It orders a queue, and never decides."""

from collections.abc import Mapping

from annotation.agreement.dawid_skene import Estimate, dawid_skene
from annotation.models import Assignment
from annotation.models.items import ItemQuerySet


def estimate_on(items: ItemQuerySet, tagsets: Mapping[str, str] | None = None) -> Estimate:
    """From the labels given blind. Its guesses go by the lemma's name and the item's id.

    Lemmas to which `tagsets` gives the same name are taken as one, under that name.
    """
    kept = items.kept()
    slots = Assignment.objects.filter(item__in=kept, blind_label__isnull=False)
    columns = ("item", "item__lemma__name", "blind_label__annotator__username")
    rows, names = slots.values_list(*columns, "blind_label__answer").iterator(), tagsets or {}
    return dawid_skene((item, names.get(name, name), who, said) for item, name, who, said in rows)
