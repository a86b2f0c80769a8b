"""What an annotator reads: a lemma's entry, their own labels, and a sentence's neighbours."""

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.api.setting_aside import FlagSerializer
from annotation.campaigns.guidelines import render_guidelines
from annotation.campaigns.members import finish_lemma
from annotation.labelling.loose_ends import LooseEnd, loose_ends
from annotation.labelling.own_work import (
    LemmaWork,
    own_claim,
    own_labelled,
    sentences_around,
    work_on_lemmas,
)
from annotation.models import Campaign, Item, Label, Membership, Role
from annotation.models.selections import Selection, among
from annotation.rules.policies import member_of, open_units
from annotation.rules.votes import NotCounted


class _NewestFirst(CursorPagination):
    ordering = "-label_id"
    page_size = 200


class OwnLabelSerializer(payloads.LabelSerializer):
    sequence = serializers.IntegerField(allow_null=True)
    shown = payloads.RankedSenseSerializer(many=True)
    shown_marked = serializers.BooleanField(help_text="Its first sense was marked as suggested.")


class OwnAssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    lemma = payloads.LemmaSerializer()
    unit = payloads.unit_field()
    occurrence = payloads.OccurrenceSerializer()
    answer = OwnLabelSerializer()
    flag = FlagSerializer(allow_null=True, help_text="The caller's, until it is dealt with.")


class LooseEndSerializer(OwnAssignmentSerializer):
    answer = OwnLabelSerializer(allow_null=True)
    skipped = serializers.BooleanField()
    filled = serializers.BooleanField(help_text="It was skipped, and colleagues have taken it.")
    uncounted = serializers.CharField(allow_null=True, help_text="Why `answer` does not count.")


class HistorySerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = OwnAssignmentSerializer(many=True)
    aside = LooseEndSerializer(
        many=True, help_text="On the first page: items skipped, flagged or labelled too late."
    )
    senses = serializers.DictField(
        child=payloads.SenseSerializer(many=True), help_text="By the id of their lemma."
    )
    expressions = serializers.DictField(
        child=payloads.SenseSerializer(many=True),
        help_text="By each label that names an expression, that expression's senses.",
    )


class HistoryQuerySerializer(serializers.Serializer):
    lemma = serializers.IntegerField(
        required=False,
        help_text="A lemma's id. By default, those still open, or all once it is closed.",
    )
    passage = serializers.IntegerField(required=False, help_text="A passage's id, in its place.")


class LemmaWorkSerializer(serializers.Serializer):
    lemma_guidelines = serializers.CharField(help_text="Sanitised HTML.")
    labelled = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of the caller's labelled assignments."
    )
    total = serializers.IntegerField(help_text="Those, and the ones that the caller could label.")
    has_skips = serializers.BooleanField(help_text="The caller has skipped some of its items.")


class EntrySerializer(payloads.LemmaSerializer, LemmaWorkSerializer):
    senses = payloads.SenseSerializer(many=True, required=False)
    campaign_guidelines = serializers.CharField(help_text="Sanitised HTML.")


class NeighboursSerializer(serializers.Serializer):
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())


def work_payload(work: LemmaWork) -> payloads.Payload:
    return {
        "lemma_guidelines": render_guidelines(work.guidelines),
        "labelled": work.labelled,
        "total": work.total,
        "has_skips": work.has_skips,
    }


def _own_payload(assignment_id: int, item: Item, label: Label | None) -> payloads.Payload:
    return {
        "id": assignment_id,
        "lemma": payloads.lemma_payload(item.lemma),
        "unit": item.unit_id,
        "occurrence": payloads.occurrence_payload(item),
        "answer": label
        and {
            **payloads.label_payload(label),
            "sequence": label.sequence,
            "shown": label.shown or [],
            "shown_marked": bool(label.shown) and not label.quiet,
        },
    }


def _answers_in(rows: list[payloads.Payload]) -> list[str]:
    return [row["answer"]["label"] for row in rows if row["answer"]]


def _asked_for(member: Membership, query: payloads.Payload) -> Selection:
    campaign = member.campaign
    if "lemma" in query:
        return campaign.lemmas.filter(pk=query["lemma"])
    if "passage" in query:
        return campaign.units.filter(pk=query["passage"], lemma=None)
    return campaign.units.all() if campaign.status == Campaign.Status.CLOSED else open_units(member)


def _loose_end_payload(end: LooseEnd) -> payloads.Payload:
    return {
        **_own_payload(end.assignment_id, end.item, end.label),
        "skipped": not end.label,
        "filled": end.filled and not end.label,
        "uncounted": end.label and NotCounted.TAKEN,
    }


@extend_schema(
    parameters=[HistoryQuerySerializer, OpenApiParameter("cursor")], responses=HistorySerializer
)
@api_view(["GET"])
def history(request: Request, name: str) -> Response:
    """The caller's labelled assignments, the last answered first."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    query = HistoryQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    selection = _asked_for(member, query.validated_data)
    limit = None if query.validated_data else _NewestFirst.page_size
    slots = own_labelled(member).filter(among(selection, "item__"))
    slots = slots.select_related("label", "item__lemma", "item__occurrence__sentence")
    pages = _NewestFirst()
    page = pages.paginate_queryset(
        slots.defer("item__occurrence__sentence__source"), request, APIView()
    )
    assert page is not None
    ends = [] if "cursor" in request.query_params else loose_ends(member, selection, limit)
    results = [_own_payload(slot.pk, slot.item, slot.label) for slot in page]
    aside = [_loose_end_payload(end) for end in ends]
    items = [*(slot.item for slot in page), *(end.item for end in ends)]
    flags = member.user.flags.filter(among(selection, "item__"), resolved=False)
    by_item = {flag.item_id: FlagSerializer(flag).data for flag in flags}
    for payload, item in zip([*results, *aside], items, strict=True):
        payload["flag"] = by_item.get(item.pk)
    senses = payloads.sense_payloads(member.campaign, (item.lemma for item in items))
    following = pages.get_next_link()
    expressions = payloads.expression_senses(member.campaign, _answers_in([*results, *aside]))
    known = {"senses": senses, "expressions": expressions}
    return Response({"next": following, "results": results, "aside": aside, **known})


_SAME_SENSES = OpenApiParameter("senses_version", int, description="If current, no `senses` come.")


@extend_schema(parameters=[_SAME_SENSES], responses=EntrySerializer)
@api_view(["GET"])
def entry(request: Request, name: str, pk: int) -> Response:
    """A lemma's senses and guidelines, and how far the caller has got with it."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    lemma = member.campaign.lemmas.get(pk=pk)
    answer = payloads.lemma_payload(lemma)
    if request.query_params.get("senses_version") != str(member.campaign.senses_version):
        answer["senses"] = payloads.sense_payloads(member.campaign, [lemma])[pk]
    answer["campaign_guidelines"] = render_guidelines(member.campaign.guidelines)
    return Response(answer | work_payload(work_on_lemmas(member, [pk])[pk]))


@extend_schema(request=None, responses={204: None})
@api_view(["PUT"])
def finished(request: Request, name: str, pk: int) -> Response:
    """Give up, for good, the right to label or revise this lemma."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    finish_lemma(member, member.campaign.lemmas.get(pk=pk))
    return Response(status=204)


@extend_schema(responses=NeighboursSerializer)
@api_view(["GET"])
def neighbours(request: Request, pk: int) -> Response:
    """The sentences before and after an assignment's, in its document."""
    _member, claim = own_claim(caller(request), pk)
    before, after = sentences_around(claim.assignment.item.occurrence.sentence)
    return Response({"before": before, "after": after})


urlpatterns = [
    path("campaigns/<str:name>/history/", history, name="history"),
    path("campaigns/<str:name>/lemmas/<int:pk>/", entry, name="entry"),
    path("campaigns/<str:name>/lemmas/<int:pk>/finished/", finished, name="finished"),
    path("assignments/<int:pk>/neighbours/", neighbours, name="neighbours"),
]
