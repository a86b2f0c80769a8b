"""Who may see, label and decide what. Every query about labels starts from one of these."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from annotation.models import (
    Assignment,
    Campaign,
    CampaignLemma,
    Item,
    Job,
    Label,
    Membership,
    Role,
    Unit,
)
from annotation.models.items import ItemQuerySet
from annotation.models.selections import lemmas_of, met_in
from core.errors import ConflictError, ForbiddenError
from core.lookups import NotFoundError, find
from core.prepared import Prepared


def memberships_of(user: User | AnonymousUser) -> QuerySet[Membership]:
    """The person's places in campaigns. One whose roles were all taken away is a stranger."""
    return memberships(user.pk or 0).select_related("campaign", "user")


def memberships(user_id: int) -> QuerySet[Membership]:
    places = Membership.objects.filter(user_id=user_id, campaign__ready=True)
    return places.exclude(is_annotator=False, is_adjudicator=False, is_manager=False)


def member_of(user: User | AnonymousUser, campaign_name: str, role: Role | None) -> Membership:
    """Return the membership. A stranger gets DoesNotExist, and another role ForbiddenError."""
    try:
        member = find(_member_by_campaign_name, user.pk or 0, campaign_name)
    except NotFoundError:
        member = find(memberships_of(user), campaign=Campaign.at_address(campaign_name))
    if role:
        require_role(member, role)
    return member


def require_role(member: Membership, role: Role) -> None:
    if not member.acts_as(role):
        raise ForbiddenError(_("This needs another role in the campaign: %s.") % role.label)


def may_start_campaigns(user: User | AnonymousUser) -> bool:
    """Whether the person may read and add inventories and corpora, and create campaigns."""
    return user.has_perm("annotation.add_campaign") or (
        memberships_of(user).filter(is_manager=True).exists()
    )


def require_may_start_campaigns(user: User | AnonymousUser) -> None:
    if not may_start_campaigns(user):
        raise ForbiddenError(_("This is for managers."))


def own_jobs(user: User) -> QuerySet[Job]:
    """Someone who has left a campaign no longer reads its reports."""
    return user.jobs.filter(
        Q(campaign=None) | Q(campaign__in=memberships_of(user).values("campaign"))
    )


def joinable_campaigns(user: User) -> QuerySet[Campaign]:
    """The campaigns that a site administrator is not in. Joining one is in its activity log."""
    others = Campaign.objects.exclude(pk__in=memberships_of(user).values("campaign"))
    return others if user.is_superuser else others.none()


def labellers() -> QuerySet[Membership]:
    """Those who label, in any campaign, whatever they have not finished."""
    annotators = Membership.objects.filter(is_annotator=True, user__is_active=True)
    return annotators.exclude(campaign__status=Campaign.Status.CLOSED)


def finished_units(member_id: int | OuterRef) -> QuerySet:
    """The ids of the units of work that the person has given up for good."""
    finished = Membership.finished_units.through.objects.filter(membership=member_id)
    return finished.values("unit")


def rights() -> QuerySet:
    """A membership for each `unit` that its person may still label or revise."""
    finished = finished_units(OuterRef("pk")).filter(unit=OuterRef("unit"))
    return labellers().annotate(unit=F("campaign__units")).filter(~Exists(finished))


def open_units(member: Membership) -> QuerySet[Unit]:
    """Those that the person may still label or revise, and so must stay blind to."""
    return member.campaign.units.filter(pk__in=_open_ids(member))


def open_lemmas(member: Membership) -> QuerySet[CampaignLemma]:
    """The lemmas that have an item in `open_units`."""
    return member.campaign.lemmas.filter(met_in(member.campaign, _open_ids(member)))


def require_may_label(member: Membership, item: Item) -> None:
    if not rights().filter(pk=member.pk, unit=item.unit_id).exists():
        raise no_more_labelling(member.campaign)


def no_more_labelling(campaign: Campaign) -> ConflictError:
    if campaign.status == Campaign.Status.CLOSED:
        return ConflictError(_("The campaign is closed, so its labels can no longer change."))
    if campaign.by_text:
        return ConflictError(
            _("You have finished this passage, so your labels can no longer change.")
        )
    return ConflictError(_("You have finished this lemma, so your labels can no longer change."))


def visible_units(member: Membership) -> QuerySet[Unit]:
    """Those on which the person may see colleagues' labels, decisions and figures."""
    if not member.acts_as(Role.ADJUDICATOR):
        return member.campaign.units.none()
    return member.campaign.units.exclude(pk__in=_open_ids(member))


def visible_lemmas(member: Membership) -> QuerySet[CampaignLemma]:
    """The lemmas whose items are all in `visible_units`, for what is said of a lemma as a whole."""
    if not member.acts_as(Role.ADJUDICATOR):
        return member.campaign.lemmas.none()
    return member.campaign.lemmas.exclude(met_in(member.campaign, _open_ids(member)))


def met_lemmas(member: Membership) -> QuerySet[CampaignLemma]:
    """The lemmas that have an item in `visible_units`. Others of their items may be hidden."""
    return lemmas_of(member.campaign, visible_units(member))


def visible_items(member: Membership) -> ItemQuerySet:
    """The regular items of `visible_units`."""
    return Item.objects.regular().filter(campaign=member.campaign, unit__in=visible_units(member))


def decidable_items(member: Membership) -> ItemQuerySet:
    """The visible items, less those that the person labelled and may not reconcile."""
    allowed = ~Q(Exists(Label.objects.filter(item=OuterRef("pk"), annotator=member.user)))
    if member.campaign.reconciling:
        unfinished = rights().filter(unit=OuterRef(OuterRef("unit"))).values("user")
        at_work = Assignment.objects.filter(item=OuterRef("pk"), annotator__in=unfinished)
        allowed |= ~Q(Exists(at_work))
    return visible_items(member).filter(allowed)


def require_may_decide(member: Membership, item: Item) -> None:
    if decidable_items(member).filter(pk=item.pk).exists():
        return
    if member.campaign.reconciling and member.campaign.by_text:
        raise ForbiddenError(
            _("You labelled this item. Reconcile it once all its annotators finish the passage.")
        )
    if member.campaign.reconciling:
        raise ForbiddenError(
            _("You labelled this item. Reconcile it once all its annotators finish the lemma.")
        )
    raise ForbiddenError(_("You labelled this item, so someone else must decide it."))


def require_may_move_answers(member: Membership, lemmas: QuerySet[CampaignLemma]) -> None:
    """Guard an act that takes answers out of their slots, or puts them back.

    Someone who still labels would see which items it freed or filled, and so what they had held.
    """
    blind = Item.objects.regular().filter(lemma__in=lemmas, unit__in=open_units(member))
    labels = Label.objects.filter(item=OuterRef("pk")).exclude(annotator=member.user)
    answered = Q(Exists(labels)) | Q(decisions__kind="imported")
    if item := blind.filter(answered).first():
        message = _(
            "You may still label %s, and this change would show you which items your colleagues "
            "gave which sense. Declare it finished first, or ask another manager."
        )
        raise ConflictError(message % item.unit)


def _open_ids(member: Membership) -> QuerySet:
    # One level less than `open_units`: SQLite parses no more than a dozen nested queries.
    return rights().filter(pk=member.pk).values("unit")


@Prepared
def _member_by_campaign_name(user_id: int, name: str) -> QuerySet[Membership]:
    return memberships(user_id).select_related("campaign", "user").filter(campaign__name=name)
