"""The adjudicator's routes: list disputes, and decide them."""

from collections.abc import Sequence

from django.db.models import Max
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotation.adjudication.decisions import Verdict, decide
from annotation.adjudication.queue import Pile, decidable_items, pile_items
from annotation.adjudication.votes import votes_on
from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.models import Decision, Item, Membership, Role, Ruling
from annotation.rules.policies import member_of
from core import limits

_MAX_ID = 2**31 - 1


class DisputeQuerySerializer(serializers.Serializer):
    pile = serializers.ChoiceField(Pile.choices, default=Pile.DISPUTED)
    lemma = serializers.IntegerField(
        min_value=1, max_value=_MAX_ID, required=False, help_text="A lemma's id."
    )
    item = serializers.IntegerField(
        min_value=1, max_value=_MAX_ID, required=False, help_text="One item, whatever its pile."
    )
    limit = serializers.IntegerField(min_value=1, max_value=limits.DISPUTE_COUNT, default=100)
    cursor = serializers.IntegerField(
        min_value=0, max_value=_MAX_ID, default=0, help_text="As given in `next`."
    )


class VoteSerializer(payloads.LabelSerializer):
    annotator = serializers.CharField(
        allow_null=True, help_text="Null unless the campaign names its annotators."
    )


class DecisionSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Decision.Kind.choices)
    labels = serializers.ListField(child=serializers.CharField(), help_text="Empty if excluded.")
    reason = serializers.CharField()
    adjudicator = serializers.CharField(allow_null=True)


class OutcomeSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The item's.")
    status = serializers.ChoiceField(Item.Status.choices)
    needs_review = serializers.BooleanField()
    decision = DecisionSerializer(allow_null=True)


class DisputeSerializer(OutcomeSerializer):
    lemma = payloads.LemmaSerializer()
    occurrence = payloads.OccurrenceSerializer()
    senses = payloads.SenseSerializer(many=True)
    labels = VoteSerializer(many=True)
    sequence = serializers.IntegerField(help_text="The caller's highest on this item, or 0.")


class DisputePageSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = DisputeSerializer(many=True)


class VerdictSerializer(serializers.Serializer):
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=limits.KEY_CHARACTERS,
        required=False,
        help_text="A sense's key, OTHER_POS or MISSING_SENSE; in an audit, CORRECT or INCORRECT.",
    )
    second_label = serializers.CharField(
        max_length=limits.KEY_CHARACTERS, required=False, help_text="A sense that is right too."
    )
    senses_version = payloads.senses_version_field()
    action = serializers.ChoiceField(Ruling.Action.choices, default=Ruling.Action.DECIDE)
    reason = serializers.CharField(
        max_length=limits.COMMENT_CHARACTERS, allow_blank=True, default=""
    )
    sequence = payloads.sequence_field(
        "Grows with each verdict. A lower one never replaces a higher one."
    )


def _outcome_payload(item: Item) -> payloads.Payload:
    decision = item.decision
    return {
        "id": item.pk,
        "status": item.status,
        "needs_review": item.needs_review,
        "decision": decision
        and {
            "kind": decision.kind,
            "labels": decision.answers,
            "reason": decision.reason,
            "adjudicator": decision.adjudicator and decision.adjudicator.username,
        },
    }


def _dispute_payloads(member: Membership, items: Sequence[Item]) -> list[payloads.Payload]:
    campaign = member.campaign
    senses = payloads.sense_payloads(campaign, (item.lemma for item in items))
    votes = votes_on(campaign, items)
    own = member.user.rulings.filter(item__in=items).values("item")
    sequences = dict(own.annotate(highest=Max("sequence")).values_list("item", "highest"))
    return [
        {
            **_outcome_payload(item),
            "lemma": payloads.lemma_payload(item.lemma),
            "occurrence": payloads.occurrence_payload(item),
            "senses": senses[item.lemma_id],
            "labels": [
                {**payloads.label_payload(vote.label), "annotator": vote.annotator}
                for vote in votes[item.pk]
            ],
            "sequence": sequences.get(item.pk) or 0,
        }
        for item in items
    ]


@extend_schema(parameters=[DisputeQuerySerializer], responses=DisputePageSerializer)
@api_view(["GET"])
def disputes(request: Request, name: str) -> Response:
    """The disputes that the caller may decide. Deciding them while paging skips none."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    reading = DisputeQuerySerializer(data=request.query_params)
    reading.is_valid(raise_exception=True)
    query = reading.validated_data
    items = pile_items(member, query["pile"]).filter(pk__gt=query["cursor"])
    if "item" in query:
        items = decidable_items(member).filter(pk=query["item"]).exclude(status=Item.Status.DROPPED)
    if "lemma" in query:
        items = items.filter(lemma=query["lemma"])
    items = items.select_related("lemma", "occurrence__sentence", "decision__adjudicator")
    found = list(items.defer("occurrence__sentence__source").order_by("pk")[: query["limit"] + 1])
    page = found[: query["limit"]]
    following = None
    if len(found) > len(page):
        following = replace_query_param(request.build_absolute_uri(), "cursor", page[-1].pk)
    return Response({"next": following, "results": _dispute_payloads(member, page)})


@extend_schema(request=VerdictSerializer, responses=OutcomeSerializer)
@api_view(["PUT"])
def decision(request: Request, pk: int) -> Response:
    """Decide, exclude or send back an item, or undo that. Sending it again changes nothing."""
    body = payloads.validated(VerdictSerializer, request)
    answers = tuple(body.pop(field) for field in ("label", "second_label") if field in body)
    item = decide(adjudicator=caller(request), item_id=pk, verdict=Verdict(answers, **body))
    return Response(_outcome_payload(item))


urlpatterns = [
    path("campaigns/<str:name>/disputes/", disputes, name="disputes"),
    path("items/<int:pk>/decision/", decision, name="decision"),
]
