"""One verdict on several items of the concordance: on all of them, or on none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.adjudication.decisions import Verdict, decide
from annotation.adjudication.referring import refer_gold
from annotation.models import Item, Membership
from annotation.rules.locks import lock_member, locked
from annotation.rules.policies import visible_items
from annotation.rules.versions import require_version
from core import limits
from core.errors import ConflictError, PolysemeError

# In place of a ruling's action: the gold stands, and waits in the adjudicator's list.
REVIEW = "review"


@transaction.atomic
def redecide(member: Membership, versions: Mapping[int, str], verdict: Verdict) -> int:
    """`versions` has each item's version as the person saw it, by id. Return how many there are."""
    if not 0 < len(versions) <= limits.REDECIDED_ITEMS:
        message = _("Tick the items to change, %(most)d at most.")
        raise PolysemeError(message % {"most": limits.REDECIDED_ITEMS})
    member = lock_member(member)
    chosen = visible_items(member).filter(pk__in=versions).select_related("lemma")
    items = list(locked(chosen.order_by("pk")))
    if len(items) < len(versions):
        raise ConflictError(_("Some of these items are no longer yours to see."))
    if verdict.action == REVIEW:
        _refer(member, items, versions)
        return len(items)
    for item in items:
        with _naming(item):
            own = replace(verdict, item_version=versions[item.pk])
            outcome = decide(adjudicator=member.user, item_id=item.pk, verdict=own)
            if not outcome.in_force:
                # It repeats a verdict that has since been replaced.
                require_version(outcome.item, versions[item.pk])
    return len(items)


def _refer(member: Membership, items: list[Item], versions: Mapping[int, str]) -> None:
    for item in (item for item in items if not item.needs_review):
        with _naming(item):
            require_version(item, versions[item.pk])
            if item.status != Item.Status.DECIDED:
                raise ConflictError(_("This item has no gold to review."))
    for lemma in dict.fromkeys(item.lemma for item in items):
        refer_gold(member, lemma, versions.keys())


@contextmanager
def _naming(item: Item) -> Iterator[None]:
    try:
        yield
    except PolysemeError as error:
        message = _("Nothing was changed, because of %(item)s. %(cause)s")
        raise type(error)(message % {"item": item.key, "cause": error}) from error
