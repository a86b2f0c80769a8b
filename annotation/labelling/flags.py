"""Flagging a bad occurrence, and what a manager does about it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.campaigns.items import add_items
from annotation.campaigns.lifecycle import refuse_audit, require_not_closed
from annotation.campaigns.sampling import LemmaDraw, Pick
from annotation.labelling.own_work import own_claim
from annotation.labelling.skips import skip_item, take_back_skipped
from annotation.models import Claim, Flag, Item, Membership
from annotation.rules.dropping import drop, follow_drops
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work, lock_member, locked
from annotation.rules.policies import require_may_label, visible_items
from annotation.rules.slots import offer_again
from core.errors import ConflictError, PolysemeError
from core.lookups import find
from core.text import normalise_lemma
from corpora.expressions import has_several_words
from corpora.models import Occurrence, count_new_occurrences
from senses.models import Sense
from senses.searching import as_listed


@transaction.atomic
def flag_item(
    *,
    annotator: User,
    assignment_id: int,
    reason: str,
    comment: str = "",
    sequence: int | None = None,
    withdrawn: bool = False,
) -> None:
    """Report the occurrence and, unless the person has labelled it, set it aside for them.

    A flag that is `withdrawn` is kept, so that a late copy of it does not raise it again.
    """
    member, claim = own_claim(annotator, assignment_id)
    member = lock_member(member)
    item = claim.assignment.item
    if sequence is not None and item.flags.filter(annotator=annotator, sequence__gte=sequence):
        return
    require_may_label(member, item)
    said = {"reason": reason, "comment": comment, "sequence": sequence, "resolved": withdrawn}
    Flag.objects.update_or_create(item=item, annotator=annotator, defaults=said)
    if withdrawn:
        take_back_skipped(member, item=item)
    else:
        skip_item(annotator=annotator, assignment_id=assignment_id)


def open_flags(member: Membership) -> QuerySet[Flag]:
    """A flag tells what a colleague thinks of an item, so it is as blind as a label."""
    items = visible_items(member).kept()
    return Flag.objects.filter(item__in=items, resolved=False)


@transaction.atomic
def dismiss_flags(member: Membership, item_id: int) -> None:
    """Keep the item as it is, and offer it again to those who flagged it."""
    # It changes colleagues' claims.
    halt_work(member.campaign_id)
    item = _lock_flagged(member, item_id)
    authors = item.flags.filter(resolved=False).values("annotator")
    Claim.objects.filter(assignment__item=item, annotator__in=authors).update(skipped=False)
    offer_again(item.campaign_id, item.rank)
    _resolve(member, item, "flags_dismissed")


@transaction.atomic
def drop_item(member: Membership, item_id: int) -> None:
    """Take the item out of the work and of the gold. It can be brought back."""
    halt_work(member.campaign_id)
    item = _lock_flagged(member, item_id)
    drop(Item.objects.filter(pk=item.pk), alone=True)
    _resolve(member, item, "item_dropped")


@transaction.atomic
def mend_item(member: Membership, item_id: int, *, lemma: str, start: int, end: int) -> None:
    """Replace the item with one on the corrected occurrence, to be labelled afresh.

    The labels that it had were about another word or lemma, so they stay with the dropped item.
    """
    campaign = halt_work(member.campaign_id)
    require_not_closed(campaign)
    refuse_audit(campaign)
    item = _lock_flagged(member, item_id)
    lemma = as_listed(campaign.inventory, normalise_lemma(lemma), item.lemma.pos)
    _check_correction(item, lemma, start, end)
    mended = _corrected(item.occurrence, lemma, start, end)
    drop(Item.objects.filter(pk=item.pk), alone=True)
    pick = Pick(mended.pk, mended.corpus_id, mended.key, mended.sentence.fingerprint)
    add_items(
        campaign, [LemmaDraw(lemma, item.lemma.pos, [pick])], seed=item.pk, draw_number=item.draw
    )
    follow_drops(campaign)
    _resolve(member, item, "item_mended", new_lemma=lemma, start=start, end=end)


def _lock_flagged(member: Membership, item_id: int) -> Item:
    item = find(locked(visible_items(lock_member(member))), pk=item_id)
    if not open_flags(member).filter(item=item).exists():
        raise ConflictError(_("This item has no flag left to deal with."))
    return item


def _check_correction(item: Item, lemma: str, start: int, end: int) -> None:
    old = item.occurrence
    if not 0 <= start < end <= len(old.sentence.text):
        raise PolysemeError(_("The last word must not come before the first."))
    if (lemma, start, end) == (item.lemma.lemma, old.start, old.end):
        raise PolysemeError(_("Nothing is changed: choose another lemma or other words."))
    senses = Sense.objects.offered(item.campaign.inventory_id)
    if not senses.of_word(lemma, item.lemma.pos).exists():
        raise PolysemeError(
            _("The inventory has no entry for “%s”. Drop the item instead.") % lemma
        )
    same = item.campaign.items.regular().filter(
        occurrence__sentence=old.sentence, occurrence__start=start, occurrence__end=end
    )
    if same.filter(lemma__lemma=lemma).kept().exists():
        raise PolysemeError(_("The campaign already has that occurrence. Drop this one instead."))


def _corrected(old: Occurrence, lemma: str, start: int, end: int) -> Occurrence:
    """The corpus's occurrence with this lemma and span. Other campaigns may use the old one."""
    same_word = start < old.end and old.start < end
    kept = ("token", "reflexive_start", "reflexive_end") if same_word else ()
    place = {"lemma": lemma, "pos": old.pos, "start": start, "end": end}
    siblings = old.sentence.occurrences
    # An expression that is given another expression's lemma keeps its gaps.
    is_whole = (start, end) == (old.start, old.end) and has_several_words(lemma)
    extent = {"pieces": old.pieces, "words": old.words} if is_whole else {"pieces": None}
    for each in siblings.filter(**place):
        if each.pieces == extent["pieces"]:
            return each
    count_new_occurrences(old.corpus_id, 1)
    return siblings.create(
        corpus_id=old.corpus_id,
        key=f"{old.key}-m{siblings.count()}",
        **place,
        **extent,
        **{name: getattr(old, name) for name in kept},
    )


def _resolve(member: Membership, item: Item, action: str, **details: str | int) -> None:
    item.flags.update(resolved=True)
    log_event(member.campaign, member.user, action, lemma=item.lemma.name, item=item.key, **details)
