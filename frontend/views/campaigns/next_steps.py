"""What a person should do next in a campaign, from nothing but what they may see."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotation.adjudication.queue import Pile, pile_items
from annotation.labelling.flags import open_flags
from annotation.labelling.progress import OwnProgress, own_progress
from annotation.labelling.skips import skipped_items
from annotation.models import Campaign, Item, Membership, Role
from annotation.revisions.inbox import proposed_items
from annotation.rules import policies


class Step(NamedTuple):
    """A sentence and, unless there is only waiting to do, the page to go to."""

    reason: str
    action: str = ""
    route: str = ""


def next_steps(member: Membership, own: OwnProgress | None) -> list[Step]:
    """Never empty. First comes what holds other people up."""
    steps: list[Step] = []
    if member.campaign.archived_from:
        way_back = (_("Bring back"), "rules") if member.is_manager else ()
        return [Step(_("The campaign is archived."), *way_back)]
    if member.is_manager and member.campaign.status != Campaign.Status.CLOSED:
        steps += [*_setting_up(member.campaign), *_answering(member)]
    if own:
        steps += _labelling(member, own)
    if member.acts_as(Role.ADJUDICATOR):
        steps += _deciding(member)
    return steps or [_at_rest(member, own)]


def labelling_step(member: Membership) -> Step | None:
    """The annotator's next step, if there is one."""
    if not member.is_annotator or member.campaign.status != Campaign.Status.OPEN:
        return None
    return next(_labelling(member, own_progress(member)), None)


def _setting_up(campaign: Campaign) -> Iterator[Step]:
    if campaign.status == Campaign.Status.PAUSED:
        yield Step(_("The campaign is paused, and hands out no items."), _("Resume"), "rules")
    # Imported labels may have filled every slot, with no annotator in the team.
    if not campaign.assignments.free().kept().exists():
        return
    if (lacking := _lacking_annotators(campaign)) > 0:
        reason = ngettext(
            "The campaign needs %(count)s more annotator for every item to get its labels.",
            "The campaign needs %(count)s more annotators for every item to get its labels.",
            lacking,
        )
        yield Step(reason % {"count": lacking}, _("Invite annotators"), "members")
    if not campaign.guidelines and not campaign.assignments.filter(label__isnull=False).exists():
        reason = _("Annotators have no guidelines yet on choosing between close senses.")
        yield Step(reason, _("Write the guidelines"), "guidelines")


def _lacking_annotators(campaign: Campaign) -> int:
    team = policies.labellers().filter(campaign=campaign).count()
    if team >= campaign.overlap:
        return 0
    # Items that had a label when the overlap was raised have kept their fewer slots.
    free = campaign.assignments.free().kept()
    slots: int = free.aggregate(last=Max("position", default=0))["last"] + 1
    return min(slots, campaign.overlap) - team


def _answering(member: Membership) -> Iterator[Step]:
    if count := proposed_items(member).count():
        reason = ngettext(
            "A sense is said to be missing for %(counter)s item.",
            "A sense is said to be missing for %(counter)s items.",
            count,
        )
        yield Step(reason % {"counter": count}, _("Read the proposals"), "senses-inbox")
    if count := open_flags(member).values("item").distinct().count():
        reason = ngettext("%(count)s item is flagged.", "%(count)s items are flagged.", count)
        yield Step(reason % {"count": count}, _("See the flags"), "flags")


def _labelling(member: Membership, own: OwnProgress) -> Iterator[Step]:
    if own.state == "training":
        reason = _("A round of training comes before your first sentence.")
        yield Step(reason, _("Start the training"), "label-training")
    elif own.state == "working":
        count = own.remaining
        reason = ngettext("%d sentence is ready for you.", "%d sentences are ready for you.", count)
        if member.campaign.by_text:
            reason = ngettext("%d word is ready for you.", "%d words are ready for you.", count)
        action = _("Go on labelling") if own.labelled else _("Start labelling")
        yield Step(reason % count, action, "label")
    else:
        yield from _winding_up(member, own)


def _winding_up(member: Membership, own: OwnProgress) -> Iterator[Step]:
    if own.state != Campaign.Status.PAUSED and skipped_items(member).exists():
        yield Step(_("Only what you skipped is left."), _("Take back your skipped items"), "label")
    if not member.acts_as(Role.ADJUDICATOR) or not policies.open_units(member).exists():
        return
    if member.campaign.by_text:
        reason = _("Declare your passages finished, to see their disputes and figures.")
        yield Step(reason, _("See your passages"), "label-lemmas")
    else:
        reason = _("Declare your lemmas finished, to see their disputes and figures.")
        yield Step(reason, _("See your lemmas"), "label-lemmas")


def _deciding(member: Membership) -> Iterator[Step]:
    if count := pile_items(member, Pile.DISPUTED).count():
        reason = ngettext("%d dispute awaits a decision.", "%d disputes await a decision.", count)
        yield Step(reason % count, _("Settle disputes"), "adjudicate")
    if count := pile_items(member, Pile.REVIEW).count():
        reason = ngettext("%d decision needs a review.", "%d decisions need a review.", count)
        yield Step(reason % count, _("Review them"), "adjudicate")


def _at_rest(member: Membership, own: OwnProgress | None) -> Step:
    campaign = member.campaign
    closed = campaign.status == Campaign.Status.CLOSED
    if member.acts_as(Role.ADJUDICATOR):
        waiting = policies.visible_items(member).filter(status=Item.Status.OPEN).exists()
        if waiting and not closed:
            reason = _("Items still await labels. Disputes will show here as they come.")
        else:
            reason = _("Nothing is left for you to decide.")
        if campaign.is_audit:
            return Step(reason, _("See the precision"), "precision")
        if waiting and not closed:
            return Step(reason, _("See the agreement"), "agreement")
        return Step(reason, _("Export the gold"), "gold")
    if campaign.status == Campaign.Status.PAUSED:
        return Step(_("The campaign is paused. Come back when its manager resumes it."))
    if own and own.state == "reserved":
        return Step(_("Colleagues hold the sentences that are left. Some may come back later."))
    return Step(_("You have nothing left to label. Thank you."))
