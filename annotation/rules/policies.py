"""Who may see and do what. Every query about labels starts from one of these."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.models import Campaign, CampaignLemma, Item, Membership, Role
from annotation.models.items import ItemQuerySet
from core.errors import ConflictError, ForbiddenError
from core.prepared import Prepared


def memberships_of(user: User | AnonymousUser) -> QuerySet[Membership]:
    """The person's places in campaigns. One whose roles were all taken away is a stranger."""
    return _memberships(user.pk or 0)


def member_of(user: User | AnonymousUser, campaign_name: str, role: Role | None) -> Membership:
    """Return the membership. A stranger gets DoesNotExist, and another role ForbiddenError."""
    member = _member_by_campaign_name.get(user.pk or 0, campaign_name)
    if role:
        require_role(member, role)
    return member


def locked_member(user: User, slot_id: int) -> Membership:
    """Return the membership of the slot's campaign, locked until the end of the transaction."""
    member = _locked_member.get(user.pk, slot_id)
    member.user = user
    return member


def require_role(member: Membership, role: Role) -> None:
    if not member.acts_as(role):
        raise ForbiddenError(_("This needs another role in the campaign: %s.") % role.label)


def may_start_campaigns(user: User | AnonymousUser) -> bool:
    """Whether the person may read and add inventories and corpora, and create campaigns."""
    return user.has_perm("annotation.add_campaign") or (
        memberships_of(user).filter(is_manager=True).exists()
    )


def joinable_campaigns(user: User) -> QuerySet[Campaign]:
    """The campaigns that a site administrator is not in. Joining one is in its audit log."""
    others = Campaign.objects.exclude(pk__in=memberships_of(user).values("campaign"))
    return others if user.is_superuser else others.none()


def open_lemmas(member: Membership) -> QuerySet[CampaignLemma]:
    """The lemmas that the person may still label or revise, and so must stay blind to."""
    if not member.is_annotator or member.campaign.status == Campaign.Status.CLOSED:
        return member.campaign.lemmas.none()
    return member.campaign.lemmas.exclude(finished_by=member)


def require_open_lemma(member: Membership, lemma_id: int) -> None:
    require_may_label(member, finished=finished_lemma(member.pk, lemma_id).exists())


def require_may_label(member: Membership, *, finished: bool) -> None:
    if member.campaign.status == Campaign.Status.CLOSED:
        raise ConflictError(_("The campaign is closed, so its labels can no longer change."))
    if not member.is_annotator or finished:
        raise ConflictError(_("You have finished this lemma, so your labels can no longer change."))


def finished_lemma(member_id: int, lemma_id: int | OuterRef) -> QuerySet:
    """A row if the person has finished the lemma."""
    finished = Membership.finished_lemmas.through.objects
    return finished.filter(membership=member_id, campaignlemma=lemma_id)


def visible_lemmas(member: Membership) -> QuerySet[CampaignLemma]:
    """The lemmas on which the person may see colleagues' labels, decisions and figures."""
    if not member.acts_as(Role.ADJUDICATOR):
        return member.campaign.lemmas.none()
    return member.campaign.lemmas.exclude(pk__in=open_lemmas(member))


def visible_items(member: Membership) -> ItemQuerySet:
    """The regular items of `visible_lemmas`."""
    return Item.objects.regular().filter(campaign=member.campaign, lemma__in=visible_lemmas(member))


def _memberships(user_id: int) -> QuerySet[Membership]:
    return (
        Membership.objects.filter(user_id=user_id, campaign__ready=True)
        .exclude(is_annotator=False, is_adjudicator=False, is_manager=False)
        .select_related("campaign", "user")
    )


@Prepared
def _member_by_campaign_name(user_id: int, name: str) -> QuerySet[Membership]:
    return _memberships(user_id).filter(campaign__name=name)


@Prepared
def _locked_member(user_id: int, slot_id: int) -> QuerySet[Membership]:
    members = _memberships(user_id).select_related(None).filter(campaign__assignments=slot_id)
    return members.select_for_update(no_key=True, of=["self"])
