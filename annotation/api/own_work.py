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
from annotation.campaigns.guidelines import render_guidelines
from annotation.campaigns.members import finish_lemma
from annotation.labelling.own_work import lemma_total, own_claim, own_labelled, sentences_around
from annotation.models import Assignment, Role
from annotation.rules.policies import member_of, open_lemmas


class _NewestFirst(CursorPagination):
    ordering = "-label_id"
    page_size = 200


class OwnLabelSerializer(payloads.LabelSerializer):
    sequence = serializers.IntegerField(allow_null=True)
    shown = payloads.RankedSenseSerializer(many=True)


class OwnAssignmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    lemma = payloads.LemmaSerializer()
    occurrence = payloads.OccurrenceSerializer()
    answer = OwnLabelSerializer()


class HistorySerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = OwnAssignmentSerializer(many=True)
    senses = serializers.DictField(
        child=payloads.SenseSerializer(many=True), help_text="By the id of their lemma."
    )


class HistoryQuerySerializer(serializers.Serializer):
    lemma = serializers.IntegerField(
        required=False, help_text="A lemma's id. By default, all that the caller may still revise."
    )


class EntrySerializer(payloads.LemmaSerializer):
    senses = payloads.SenseSerializer(many=True)
    campaign_guidelines = serializers.CharField(help_text="Sanitised HTML.")
    lemma_guidelines = serializers.CharField(help_text="Sanitised HTML.")
    labelled = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of the caller's labelled assignments."
    )
    total = serializers.IntegerField(help_text="Those, and the ones that the caller could label.")


class NeighboursSerializer(serializers.Serializer):
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())


def _own_payload(slot: Assignment) -> payloads.Payload:
    assert slot.label
    extras = {"sequence": slot.label.sequence, "shown": slot.label.shown or []}
    return {
        "id": slot.pk,
        "lemma": payloads.lemma_payload(slot.item.lemma),
        "occurrence": payloads.occurrence_payload(slot.item),
        "answer": {**payloads.label_payload(slot.label), **extras},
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
    lemmas = open_lemmas(member)
    if "lemma" in query.validated_data:
        lemmas = member.campaign.lemmas.filter(pk=query.validated_data["lemma"])
    slots = own_labelled(member).filter(item__lemma__in=lemmas)
    slots = slots.select_related("label", "item__lemma", "item__occurrence__sentence")
    pages = _NewestFirst()
    page = pages.paginate_queryset(
        slots.defer("item__occurrence__sentence__source"), request, APIView()
    )
    assert page is not None
    return Response(
        {
            "next": pages.get_next_link(),
            "results": [_own_payload(slot) for slot in page],
            "senses": payloads.sense_payloads(member.campaign, (slot.item.lemma for slot in page)),
        }
    )


@extend_schema(responses=EntrySerializer)
@api_view(["GET"])
def entry(request: Request, name: str, pk: int) -> Response:
    """A lemma's senses and guidelines, and how far the caller has got with it."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    lemma = member.campaign.lemmas.get(pk=pk)
    labelled = own_labelled(member).filter(item__lemma=lemma)
    return Response(
        {
            **payloads.lemma_payload(lemma),
            "senses": payloads.sense_payloads(member.campaign, [lemma])[pk],
            "campaign_guidelines": render_guidelines(member.campaign.guidelines),
            "lemma_guidelines": render_guidelines(lemma.guidelines),
            "labelled": list(labelled.values_list("pk", flat=True)),
            "total": lemma_total(member, lemma),
        }
    )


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
