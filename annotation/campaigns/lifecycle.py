"""A campaign's life: creating it, topping it up, changing its status and archiving it."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.campaigns.items import add_items
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Draw, LemmaDraw, Sampling, draw_sample
from annotation.models import Campaign, Item, Role
from annotation.rules.dropping import follow_drops
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work, lock_campaign
from core import limits
from core.bulk import batched
from core.errors import ConflictError, PolysemeError
from core.progress import Progress, ignore_progress
from core.staging import staging
from corpora.models import Corpus


def create_campaign(
    campaign: Campaign,
    corpora: Sequence[Corpus],
    sampling: Sampling,
    *,
    manager: User | None,
    progress: Progress = ignore_progress,
) -> Draw:
    """Save a new campaign with its sample, or nothing."""
    check_rules(campaign)
    campaign.order = sampling.order
    with staging(campaign):
        draw = draw_sample(campaign.inventory, corpora, sampling)
        _add_draw(campaign, corpora, sampling, draw, progress)
        log_event(campaign, manager, "campaign_created", items=draw.items)
        if manager:
            add_member(campaign, manager, Role.MANAGER, actor=manager)
    return draw


def draw_more(campaign: Campaign, corpora: Sequence[Corpus], sampling: Sampling) -> Draw:
    """Draw what would bring the campaign up to this sampling. A dropped draw does not count."""
    refuse_audit(campaign)
    sampling = replace(sampling, order=campaign.order)
    taken = campaign.items.exclude(pk__in=_set_aside(campaign))
    draw = draw_sample(
        campaign.inventory, corpora, sampling, set(taken.values_list("occurrence_id", flat=True))
    )
    dropped = set(campaign.lemmas.filter(dropped=True).values_list("lemma", "pos"))
    left = [lemma for lemma in draw.lemmas if (lemma.lemma, lemma.pos) not in dropped]
    if draw.lemmas and not left:
        raise PolysemeError(
            _("These lemmas were dropped. Bring them back under Drop or bring back.")
        )
    return replace(draw, lemmas=left)


def top_up(
    campaign: Campaign,
    corpora: Sequence[Corpus],
    sampling: Sampling,
    *,
    actor: User | None,
    progress: Progress = ignore_progress,
) -> Draw:
    """Add items to a running campaign: all of the draw, or none."""
    draw = draw_more(campaign, corpora, sampling)
    with transaction.atomic():
        locked = lock_campaign(campaign.pk)
        require_not_closed(locked)
        require_same_senses(locked, campaign.senses_version)
        if (len(locked.draws), locked.dropped_draws) != (
            len(campaign.draws),
            campaign.dropped_draws,
        ):
            raise ConflictError(_("Someone else has just added items. Look at the preview again."))
        if has_drops := locked.dropped_draws or locked.lemmas.filter(dropped=True).exists():
            halt_work(campaign.pk)
        _add_draw(locked, corpora, sampling, draw, progress)
        if has_drops:
            follow_drops(locked)
        log_event(campaign, actor, "campaign_topped_up", items=draw.items)
    return draw


def check_rules(campaign: Campaign) -> None:
    if not 1 <= campaign.overlap <= limits.OVERLAP:
        raise PolysemeError(_("The overlap must be from 1 to %d.") % limits.OVERLAP)
    if not (0 <= campaign.overlap_share <= 1 and 0 <= campaign.control_share <= 1):
        raise PolysemeError(_("A share must be from 0 to 1."))


def require_not_closed(campaign: Campaign) -> None:
    if campaign.status == Campaign.Status.CLOSED:
        raise ConflictError(_("The campaign is closed, and that is final."))


def require_same_senses(campaign: Campaign, seen: int) -> None:
    """Guard a write that was worked out on version `seen` of the senses."""
    if campaign.senses_version != seen:
        raise ConflictError(_("The senses have been revised meanwhile. Look at them again."))


def refuse_audit(campaign: Campaign) -> None:
    """Guard what takes a campaign's answers for senses, or would give it an item with no tag."""
    if campaign.is_audit:
        message = _("“%(name)s” is an audit: it judges a fixed sample of tags, and has no gold.")
        raise ConflictError(message % {"name": campaign.name})


@transaction.atomic
def set_status(campaign: Campaign, status: Campaign.Status, *, actor: User | None) -> None:
    """Pause, resume or close the campaign."""
    current = halt_work(campaign.pk)
    if current.status != status:
        require_not_closed(current)
        if current.archived_from:
            raise ConflictError(_("The campaign is archived. Bring it back first."))
        Campaign.objects.filter(pk=campaign.pk).update(status=status)
        log_event(campaign, actor, "status_set", status=status)
    campaign.status = status


@transaction.atomic
def set_archived(campaign: Campaign, *, archived: bool, actor: User | None) -> None:
    """Put the campaign away, paused unless it is closed, or bring it back as it was."""
    current = halt_work(campaign.pk)
    if bool(current.archived_from) == archived:
        return
    resting = Campaign.Status.PAUSED if current.status == Campaign.Status.OPEN else current.status
    Campaign.objects.filter(pk=campaign.pk).update(
        status=resting if archived else current.archived_from,
        archived_from=current.status if archived else "",
    )
    log_event(campaign, actor, "campaign_archived" if archived else "campaign_brought_back")


@transaction.atomic
def set_idle_minutes(campaign: Campaign, minutes: int, *, actor: User | None) -> None:
    campaign.idle_minutes = minutes
    campaign.save(update_fields=["idle_minutes"])
    log_event(campaign, actor, "idle_minutes_set", minutes=minutes)


def _add_draw(
    campaign: Campaign,
    corpora: Sequence[Corpus],
    sampling: Sampling,
    draw: Draw,
    progress: Progress,
) -> None:
    if not draw.items:
        raise PolysemeError(_why_empty(draw))
    number = len(campaign.draws) + 1
    add_items(
        campaign,
        _not_yet_items(campaign, draw, number),
        sampling.seed,
        progress,
        draw_number=number,
        corpora=corpora,
    )
    campaign.corpora.add(*corpora)
    names = [corpus.name for corpus in corpora]
    sampling = replace(sampling, order=campaign.order)
    campaign.draws.append({**asdict(sampling), "corpora": names, "items": draw.items})
    campaign.save(update_fields=["draws"])


def _set_aside(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(draw__in=campaign.dropped_draws, dropping__alone=False)


def _not_yet_items(campaign: Campaign, draw: Draw, number: int) -> list[LemmaDraw]:
    """Move to this draw what it takes again from a dropped one, and return the rest."""
    known = dict(_set_aside(campaign).values_list("occurrence", "pk"))
    picked = (pick.occurrence_id for lemma in draw.lemmas for pick in lemma.picks)
    for ids in batched(filter(None, map(known.get, picked))):
        campaign.items.filter(pk__in=ids).update(draw=number)
    return [
        replace(lemma, picks=[pick for pick in lemma.picks if pick.occurrence_id not in known])
        for lemma in draw.lemmas
    ]


def _why_empty(draw: Draw) -> str:
    causes = {
        _("not in the corpora"): draw.not_in_corpora,
        _("not in the inventory"): draw.not_in_inventory,
        _("might be one lemma, but spelt apart"): draw.similar_lemmas,
        _("too few or too many senses"): draw.outside_sense_band,
        _("too rare or too frequent"): draw.outside_frequency_band,
        _("nothing more to draw"): [lemma.lemma for lemma in draw.lemmas],
    }
    details = [
        _("%(cause)s: %(lemmas)s")
        % {"cause": cause, "lemmas": ", ".join(lemmas[:5]) + ", …" * (len(lemmas) > 5)}
        for cause, lemmas in causes.items()
        if lemmas
    ]
    return _("No occurrence fits this sampling (%s).") % (
        "; ".join(details) or _("the corpora have none of the inventory's parts of speech")
    )
