"""The adjudicator's routes: list disputes, and decide them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from django.db.models import Max
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.adjudication.decisions import Verdict, adjudicator_of, decide
from annotation.adjudication.queue import Pile, pile_items
from annotation.adjudication.votes import votes_on
from annotation.answers import extent_in
from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.api.paging import MAX_ID, paged, read_query
from annotation.models import Decision, Item, Membership, Role, Ruling
from annotation.models.items import ItemQuerySet
from annotation.rules.policies import decidable_items, member_of
from annotation.rules.versions import item_versions
from core import limits
from core.errors import ConflictError


class DisputeQuerySerializer(serializers.Serializer):
    pile = serializers.ChoiceField(Pile.choices, default=Pile.DISPUTED)
    lemma = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="A lemma's id."
    )
    passage = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="A passage's id."
    )
    item = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="One item, whatever its pile."
    )
    limit = serializers.IntegerField(min_value=1, max_value=limits.DISPUTE_COUNT, default=100)
    cursor = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="As given in `next`."
    )
    senses_once = serializers.BooleanField(
        default=False,
        help_text="A lemma's senses come only with its first dispute on the page. "
        "Those of expressions still come with each.",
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


class ItemStateSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The item's.")
    status = serializers.ChoiceField(Item.Status.choices)
    needs_review = serializers.BooleanField()
    decision = DecisionSerializer(allow_null=True)
    item_version = serializers.CharField(help_text="Opaque. To send back with a verdict.")


class OutcomeSerializer(ItemStateSerializer):
    in_force = serializers.BooleanField(help_text="The item is still as this verdict left it.")


class DisputeSerializer(ItemStateSerializer):
    lemma = payloads.LemmaSerializer()
    unit = payloads.unit_field()
    occurrence = payloads.OccurrenceSerializer()
    senses = payloads.SenseSerializer(many=True)
    labels = VoteSerializer(many=True)
    sequence = serializers.IntegerField(help_text="The caller's highest on this item, or 0.")


class ConflictSerializer(DisputeSerializer):
    detail = serializers.CharField()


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
    item_version = serializers.CharField(
        max_length=64,
        required=False,
        allow_blank=True,
        help_text="As last read. If the item has changed since, the reply is a 409.",
    )
    action = serializers.ChoiceField(Ruling.Action.choices, default=Ruling.Action.DECIDE)
    reason = serializers.CharField(
        max_length=limits.COMMENT_CHARACTERS, allow_blank=True, default=""
    )
    sequence = payloads.sequence_field(
        "Grows with each verdict. A lower one never replaces a higher one."
    )


def _state_payload(item: Item, version: str) -> payloads.Payload:
    decision = item.decision
    return {
        "id": item.pk,
        "status": item.status,
        "needs_review": item.needs_review,
        "item_version": version,
        "decision": decision
        and {
            "kind": decision.kind,
            "labels": decision.answers,
            "reason": decision.reason,
            "adjudicator": decision.adjudicator and decision.adjudicator.username,
        },
    }


def _dispute_payloads(
    member: Membership, items: Sequence[Item], *, senses_once: bool = False
) -> list[payloads.Payload]:
    campaign, versions = member.campaign, item_versions(items)
    senses = payloads.sense_payloads(campaign, (item.lemma for item in items))
    of_lemma = senses.pop if senses_once else senses.get
    votes = votes_on(campaign, items)
    said = {
        item.pk: [
            *(v.label.answer for v in votes[item.pk]),
            *(item.decision.answers if item.decision else ()),
        ]
        for item in items
    }
    others = payloads.expression_senses(campaign, chain(*said.values()))
    own = member.user.rulings.filter(item__in=items).values("item")
    sequences = dict(own.annotate(highest=Max("sequence")).values_list("item", "highest"))
    return [
        {
            **_state_payload(item, versions[item.pk]),
            "lemma": payloads.lemma_payload(item.lemma),
            "unit": item.unit_id,
            "occurrence": payloads.occurrence_payload(item),
            "senses": of_lemma(item.lemma_id, []) + _on_each_extent(item, said[item.pk], others),
            "labels": [
                {**payloads.label_payload(vote.label), "annotator": vote.annotator}
                for vote in votes[item.pk]
            ],
            "sequence": sequences.get(item.pk) or 0,
        }
        for item in items
    ]


def _on_each_extent(
    item: Item, answers: Sequence[str], senses: Mapping[str, list[payloads.Payload]]
) -> list[payloads.Payload]:
    """Each extent stands as an entry, since two may be of one expression."""
    extents = {extent_in(answer): senses[answer] for answer in answers if answer in senses}
    text, listed = item.occurrence.sentence.text, []
    for number, (_extent, own) in enumerate(sorted(extents.items()), start=1):
        words = " … ".join(text[start:end] for start, end in own[0]["expression"]["spans"])
        heading = {"entry": -number, "headword": f"{own[0]['headword']} ({words})"}
        listed += [sense | heading for sense in own]
    return listed


def _in_full(items: ItemQuerySet) -> ItemQuerySet:
    items = items.select_related("lemma", "occurrence__sentence", "decision__adjudicator")
    return items.defer("occurrence__sentence__source")


@extend_schema(parameters=[DisputeQuerySerializer], responses=DisputePageSerializer)
@api_view(["GET"])
def disputes(request: Request, name: str) -> Response:
    """The disputes that the caller may decide. Deciding them while paging skips none."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    query = read_query(request, DisputeQuerySerializer)
    items = pile_items(member, query["pile"])
    if "item" in query:
        items = decidable_items(member).filter(pk=query["item"]).kept()
        query["cursor"] = 0
    if "lemma" in query:
        items = items.filter(lemma=query["lemma"])
    if "passage" in query:
        items = items.filter(unit=query["passage"])
    rows = partial(_dispute_payloads, member, senses_once=query["senses_once"])
    return paged(request, _in_full(items), rows, query)


@extend_schema(
    request=VerdictSerializer, responses={200: OutcomeSerializer, 409: ConflictSerializer}
)
@api_view(["PUT"])
def decision(request: Request, pk: int) -> Response:
    """Decide, exclude or send back an item, or undo that. Sending it again changes nothing."""
    body = payloads.validated(VerdictSerializer, request)
    answers = tuple(body.pop(field) for field in ("label", "second_label") if field in body)
    try:
        outcome = decide(adjudicator=caller(request), item_id=pk, verdict=Verdict(answers, **body))
    except ConflictError as error:
        member = adjudicator_of(caller(request), pk)
        (present,) = _dispute_payloads(member, [_in_full(decidable_items(member)).get(pk=pk)])
        return Response({**present, "detail": str(error)}, status=error.http_status)
    state = _state_payload(outcome.item, outcome.item_version)
    return Response({**state, "in_force": outcome.in_force})


urlpatterns = [
    path("campaigns/<str:name>/disputes/", disputes, name="disputes"),
    path("items/<int:pk>/decision/", decision, name="decision"),
]
