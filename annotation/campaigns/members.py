"""Giving and taking roles, and giving up the right to label."""

from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.accounts.users import require_active
from annotation.models import Campaign, CampaignLemma, Label, Membership, Role, Unit
from annotation.rules.event_log import log_event
from annotation.rules.locks import halt_work, lock_member
from annotation.rules.slots import release_slots
from core.errors import ConflictError


def add_member(campaign: Campaign, user: User, role: Role, *, actor: User | None) -> Membership:
    """Give the person a role, beside those that they have."""
    require_active(user)
    with transaction.atomic():
        halt_work(campaign.pk)
        member, _created = Membership.objects.get_or_create(campaign=campaign, user=user)
        return set_roles(member, {*member.roles, role}, actor=actor)


@transaction.atomic
def set_roles(member: Membership, roles: Collection[Role], *, actor: User | None) -> Membership:
    """Replace the person's roles. Their labels stay; their unlabelled slots may be freed."""
    halt_work(member.campaign_id)
    member = lock_member(member)
    if set(roles) == set(member.roles):
        return member
    others = member.campaign.members.exclude(pk=member.pk).filter(user__is_active=True)
    if member.is_manager and Role.MANAGER not in roles and not others.filter(is_manager=True):
        raise ConflictError(_("A campaign keeps at least one manager. Name another one first."))
    _store_roles(member, roles, actor)
    return member


@transaction.atomic
def leave_all_campaigns(user: User, *, actor: User | None) -> None:
    """Take away every role, even a last manager's: the site's administrator can step in."""
    for place in user.memberships.order_by("campaign"):
        halt_work(place.campaign_id)
        if (member := lock_member(place)).roles:
            _store_roles(member, (), actor)


@transaction.atomic
def give_up_work(user: User) -> None:
    """Free the unlabelled slots of an account that is being switched off. Its roles stay."""
    for place in user.memberships.order_by("campaign"):
        release_slots(halt_work(place.campaign_id).assignments.filter(annotator=user))


def consequences(member: Membership, roles: Collection[Role], actor: User) -> list[str]:
    """What to know before giving the person these roles: what they lose, and for how long."""
    running = member.campaign.status != Campaign.Status.CLOSED
    oversees = bool({Role.ADJUDICATOR, Role.MANAGER} & {*roles})
    switches = running and (Role.ANNOTATOR in roles) != member.is_annotator
    starts, stops = (False, switches) if member.is_annotator else (switches, False)
    read = _read_units(member).count() if starts and member.has_overseen else 0
    blinded, barred, unblinded = _losses(member.campaign)
    cases = {
        blinded: starts and oversees,
        barred: read,
        unblinded: stops and oversees,
        _("You will no longer manage this campaign. Only another manager can undo that."): (
            member.user == actor and member.is_manager and Role.MANAGER not in roles
        ),
    }
    return [text % {"name": member.user, "count": read} for text, holds in cases.items() if holds]


def _losses(campaign: Campaign) -> tuple[str, str, str]:
    if campaign.by_text:
        return (
            _(
                "%(name)s will see nothing of a passage's labels, disputes, figures or gold until "
                "they declare it finished."
            ),
            _(
                "%(name)s could already read colleagues' labels on some passages (%(count)d), and "
                "will never be able to label those."
            ),
            _(
                "%(name)s will be able to read colleagues' labels, and so can never again label or "
                "revise a passage that has some. This cannot be undone."
            ),
        )
    return (
        _(
            "%(name)s will see nothing of a lemma's labels, disputes, figures or gold until they "
            "declare it finished."
        ),
        _(
            "%(name)s could already read colleagues' labels on some lemmas (%(count)d), and will "
            "never be able to label those."
        ),
        _(
            "%(name)s will be able to read colleagues' labels, and so can never again label or "
            "revise a lemma that has some. This cannot be undone."
        ),
    )


def _read_units(member: Membership) -> QuerySet[Unit]:
    labels = Label.objects.filter(item__unit=OuterRef("pk")).exclude(annotator=member.user)
    return member.campaign.units.filter(Exists(labels))


def _store_roles(member: Membership, roles: Collection[Role], actor: User | None) -> None:
    for role in Role:
        setattr(member, f"is_{role.value}", role in roles)
    if not member.is_annotator:
        release_slots(member.campaign.assignments.filter(annotator=member.user))
        member.has_overseen |= member.acts_as(Role.ADJUDICATOR)
    elif member.has_overseen:
        # They could read these units' labels, so they can no longer label them blind.
        member.finished_units.add(*_read_units(member).values_list("pk", flat=True))
        member.has_overseen = False
    member.save()
    roles_now = [role.value for role in member.roles]
    log_event(member.campaign, actor, "roles_set", user=member.user_id, roles=roles_now)


@transaction.atomic
def finish_units(member: Membership, units: Iterable[Unit]) -> None:
    """Give up, for good, the right to label or revise these lemmas or passages."""
    # A label or a send-back on its way lands before blindness lifts, or not at all.
    halt_work(member.campaign_id)
    campaign, done = member.campaign, set(member.finished_units.all())
    new = [unit for unit in units if unit not in done]
    member.finished_units.add(*new)
    release_slots(campaign.assignments.filter(annotator=member.user, item__unit__in=new))
    for unit in new:
        if unit.lemma_id:
            log_event(campaign, member.user, "lemma_finished", lemma=unit.name)
        else:
            log_event(campaign, member.user, "passage_finished", subject=unit.name)


def finish_lemma(member: Membership, lemma: CampaignLemma) -> None:
    if member.campaign.by_text:
        raise ConflictError(_("In reading order you declare passages finished, and not lemmas."))
    finish_units(member, [lemma.unit])
