"""Taking a revision back. On each lemma or tagset, the latest one goes first."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, Revision
from core.errors import ConflictError


def undoable(campaign: Campaign) -> set[int]:
    """The numbers of the revisions that nothing later stands on."""
    numbers: set[int] = set()
    covered = set()
    rows = _standing(campaign).reverse().values_list("number", "lemma__lemma", "lemma__pos")
    for number, lemma, pos in rows:
        if lemma is None:
            return numbers or {number}
        if (word := campaign.listed_as(lemma, pos)) not in covered:
            numbers.add(number)
            covered.add(word)
    return numbers


def draft_undo(revision: Revision) -> Revision:
    campaign = revision.campaign
    if not _standing(campaign).filter(pk=revision.pk).exists():
        raise ConflictError(_("This revision is an undo, or has been undone already."))
    if revision.number not in undoable(campaign):
        raise ConflictError(_("A later revision stands on this one. Undo that one first."))
    after = revision.before
    if revision.lemma_id is None:
        if campaign.lemmas.exclude(pk__in=revision.after["lemma_ids"]).exists():
            raise ConflictError(
                _("Lemmas have been added since this move. Move to the older inventory instead.")
            )
        after = {**after, "inventory_id": revision.previous_inventory_id}
    return Revision(
        campaign=campaign,
        number=campaign.senses_version + 1,
        kind=Revision.Kind.UNDO,
        lemma=revision.lemma,
        undoes=revision,
        successors=revision.predecessors,
        predecessors=revision.successors,
        before=revision.after,
        after=after,
    )


def _standing(campaign: Campaign) -> QuerySet[Revision]:
    return campaign.revisions.exclude(Q(kind=Revision.Kind.UNDO) | Q(undone_by__isnull=False))
