"""Listing and starting campaigns, changing their status, and importing their labels."""

from collections.abc import Sequence
from dataclasses import fields as dataclass_fields
from dataclasses import replace

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import fields
from annotation.api.jobs import STARTED, start_job
from annotation.api.paging import PageQuerySerializer, page_schema, paged
from annotation.api.payloads import Payload, validated
from annotation.campaigns.jobs import draw_parameters
from annotation.campaigns.lifecycle import check_rules, require_not_closed, set_status
from annotation.campaigns.rules import RULES
from annotation.campaigns.sampling import PRESETS, Sampling
from annotation.labelling.progress import visible_counts
from annotation.models import Campaign, Membership, Role
from annotation.rules import policies
from core import limits
from core.pos import OPEN_CLASSES
from corpora.describing import check_strata
from corpora.models import Corpus
from corpora.strata import SHARES
from senses.models import Inventory

_SAMPLING = [field.name for field in dataclass_fields(Sampling)]


class CampaignSerializer(serializers.Serializer):
    name = serializers.CharField()
    status = serializers.CharField(help_text=", ".join(Campaign.Status.values))
    archived = serializers.BooleanField()
    is_audit = serializers.BooleanField()
    roles = serializers.ListField(child=serializers.CharField(), help_text="The caller's.")
    inventory = serializers.CharField()
    overlap = serializers.IntegerField()
    created_at = serializers.DateTimeField()


class CampaignDetailSerializer(CampaignSerializer):
    counts = serializers.DictField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="The items that the caller may see, by status and in `all`. "
        "Null for an annotator.",
    )
    hidden_lemmas = serializers.IntegerField(help_text="Those that the caller may still label.")


def _bound(help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=1, max_value=10**9, required=False, allow_null=True, help_text=help_text
    )


class NewCampaignSerializer(fields.StrictSerializer):
    name = fields.name_field()
    inventory = fields.name_field()
    corpora = serializers.ListField(
        child=fields.name_field(), allow_empty=False, help_text="In order of preference."
    )
    overlap = serializers.IntegerField(required=False, help_text="Labels an item; 2 by default.")
    overlap_share = serializers.FloatField(required=False, help_text="From 0 to 1.")
    suggestions = serializers.ChoiceField(Campaign.Suggestions.values, required=False)
    control_share = serializers.FloatField(required=False, help_text="From 0 to 1.")
    encoder = serializers.CharField(max_length=limits.KEY_CHARACTERS, required=False)
    order = serializers.ChoiceField(Campaign.Order.values, required=False)
    preset = serializers.ChoiceField([*PRESETS], required=False, help_text="Fields override it.")
    lemmas = fields.LemmasField(required=False)
    pos = serializers.ListField(child=serializers.ChoiceField(OPEN_CLASSES), required=False)
    per_lemma = _bound("By default, every occurrence.")
    min_frequency = _bound()
    max_frequency = _bound()
    min_senses = serializers.IntegerField(required=False, help_text="2 by default.")
    max_senses = _bound()
    drop_examples = serializers.BooleanField(required=False)
    drop_repeats = serializers.BooleanField(required=False)
    auxiliaries = serializers.BooleanField(required=False)
    seed = serializers.IntegerField(required=False)
    strata = serializers.CharField(max_length=limits.KEY_CHARACTERS, required=False)
    shares = serializers.ChoiceField(SHARES, required=False)


class CampaignStatusSerializer(fields.StrictSerializer):
    status = serializers.ChoiceField(Campaign.Status.choices, help_text="`closed` is final.")


class LabelTableSerializer(fields.TablesSerializer):
    pass


def _campaign_payload(member: Membership) -> Payload:
    campaign = member.campaign
    plain = "name", "status", "is_audit", "overlap", "created_at"
    return {
        **{name: getattr(campaign, name) for name in plain},
        "archived": bool(campaign.archived_from),
        "roles": member.roles,
        "inventory": campaign.inventory.name,
    }


def _campaign_payloads(members: Sequence[Membership]) -> list[Payload]:
    return list(map(_campaign_payload, members))


def _prepare_campaign(given: Payload) -> tuple[str, Payload]:
    name, inventory = Campaign.check_new_name(given["name"]), Inventory.named(given["inventory"])
    corpora = list(dict.fromkeys(map(Corpus.named, given["corpora"])))
    rules = {rule: given[rule] for rule in (*RULES, "encoder") if rule in given}
    check_rules(Campaign(**rules))
    chosen = {option: given[option] for option in _SAMPLING if option in given}
    sampling = replace(PRESETS.get(given.get("preset", ""), Sampling()), **chosen)
    check_strata(sampling.strata, corpora)
    parameters = {"name": name, "inventory": inventory.pk, "rules": rules}
    return "create_campaign", parameters | draw_parameters(corpora, sampling)


@extend_schema(
    methods=["GET"],
    operation_id="campaigns_list",
    parameters=[PageQuerySerializer],
    responses=page_schema(CampaignSerializer),
)
@extend_schema(methods=["POST"], request=NewCampaignSerializer, responses=STARTED)
@api_view(["GET", "POST"])
def campaigns(request: Request) -> Response:
    """The caller's campaigns. POST draws a sample and starts one, with the caller as manager."""
    if request.method == "GET":
        members = policies.memberships_of(request.user).select_related("campaign__inventory")
        return paged(request, members, _campaign_payloads)
    policies.require_may_start_campaigns(request.user)
    given = validated(NewCampaignSerializer, request)
    return start_job(request, given, _prepare_campaign, makes=Campaign.objects.all())


@extend_schema(responses=CampaignDetailSerializer)
@api_view(["GET"])
def campaign(request: Request, name: str) -> Response:
    """A campaign, with as much of its progress as the caller may see."""
    member = policies.member_of(request.user, name, None)
    counts = visible_counts(member) if member.acts_as(Role.ADJUDICATOR) else None
    hidden = policies.open_lemmas(member).count()
    return Response({**_campaign_payload(member), "counts": counts, "hidden_lemmas": hidden})


@extend_schema(request=CampaignStatusSerializer, responses=CampaignSerializer)
@api_view(["PUT"])
def status(request: Request, name: str) -> Response:
    """Pause, resume or close the campaign."""
    member = policies.member_of(request.user, name, Role.MANAGER)
    wanted = Campaign.Status(validated(CampaignStatusSerializer, request)["status"])
    set_status(member.campaign, wanted, actor=member.user)
    return Response(_campaign_payload(member))


@extend_schema(request=LabelTableSerializer, responses=STARTED)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def labels(request: Request, name: str) -> Response:
    """Import a table of people's labels. They vote; a system's answers are predictions."""
    member = policies.member_of(request.user, name, Role.MANAGER)
    require_not_closed(member.campaign)
    given = validated(LabelTableSerializer, request)
    return start_job(request, given, lambda said: ("import_labels", said), campaign=member.campaign)


urlpatterns = [
    path("campaigns/", campaigns, name="campaigns"),
    path("campaigns/<str:name>/", campaign, name="campaign"),
    path("campaigns/<str:name>/status/", status, name="status"),
    path("campaigns/<str:name>/labels/", labels, name="labels"),
]
