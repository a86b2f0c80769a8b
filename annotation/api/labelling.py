"""The annotator's routes: claim, label, and see how far one has got."""

from collections.abc import Sequence
from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.api.own_work import LemmaWorkSerializer, work_payload
from annotation.api.suggestions import SuggestedSerializer, suggestion_payload
from annotation.labelling.claims import claim_assignments, still_held
from annotation.labelling.labels import Answer, Receipt, record_label
from annotation.labelling.own_work import work_on_lemmas
from annotation.labelling.progress import own_progress
from annotation.labelling.sent_back import revised_items, send_back_reasons
from annotation.models import Assignment, Membership, Role
from annotation.rules.policies import member_of
from annotation.rules.votes import NotCounted
from annotation.suggestions import suggest_after_choice, suggest_with_claims
from core import limits


class ClaimSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=0, max_value=limits.CLAIM_COUNT, default=1)
    known = payloads.ids_field(
        limits.CLAIM_COUNT,
        "The assignments that the caller has already, maybe none. Each then comes as its `id` "
        "alone. `senses`, and `entry`, come only with the first of a lemma that none of them has.",
        required=False,
    )
    senses_version = serializers.IntegerField(
        required=False, help_text="Of the `known` ones. After a revision, all come afresh."
    )


class AssignmentSerializer(SuggestedSerializer):
    id = serializers.IntegerField()
    lemma = payloads.LemmaSerializer()
    unit = payloads.unit_field()
    occurrence = payloads.OccurrenceSerializer()
    senses = payloads.SenseSerializer(many=True)
    sent_back = serializers.CharField(
        allow_null=True, help_text="The reason, maybe empty, if an adjudicator has sent it back."
    )
    revised = serializers.BooleanField(help_text="A revision took the caller's answer away.")
    entry = LemmaWorkSerializer(required=False, help_text="Only in answer to `known`.")


class AnswerSerializer(serializers.Serializer):
    label = serializers.CharField(  # type: ignore[assignment]
        max_length=limits.KEY_CHARACTERS,
        help_text="A sense's key, OTHER_POS or MISSING_SENSE; in an audit, CORRECT or INCORRECT.",
    )
    sequence = payloads.sequence_field(
        "Grows with each answer. A lower one never replaces a higher one."
    )
    senses_version = payloads.senses_version_field()
    unsure = serializers.BooleanField(required=False)
    comment = serializers.CharField(
        max_length=limits.COMMENT_CHARACTERS, required=False, allow_blank=True
    )
    proposed_gloss = serializers.CharField(
        max_length=limits.COMMENT_CHARACTERS, required=False, allow_blank=True
    )
    milliseconds = serializers.IntegerField(
        min_value=0, max_value=2**31 - 1, required=False, allow_null=True
    )
    shown = serializers.ListField(
        child=payloads.RankedSenseSerializer(),
        max_length=1000,
        required=False,
        help_text="The suggestion that was on screen, or []. By default, the last one sent.",
    )
    upcoming = payloads.ids_field(
        limits.CLAIM_COUNT,
        "The caller's next assignments, to be ranked again with this label.",
        required=False,
    )


class UpcomingSerializer(SuggestedSerializer):
    """It has its `id` alone if the label cannot have changed its suggestion."""

    id = serializers.IntegerField()

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for name in fields.keys() - {"id"}:
            fields[name].required = False
        return fields


class ReceiptSerializer(payloads.LabelSerializer, SuggestedSerializer):
    sequence = serializers.IntegerField(allow_null=True)
    counted = serializers.BooleanField(help_text="False for an answer that is kept, and no vote.")
    why_not_counted = serializers.ChoiceField(NotCounted.values, allow_null=True)
    senses_version = serializers.IntegerField(help_text="The campaign's present one.")
    upcoming = UpcomingSerializer(
        many=True, required=False, help_text="Of those asked for, the ones that are still held."
    )


class ProgressSerializer(serializers.Serializer):
    state = serializers.ChoiceField(["training", "working", "reserved", "done", "paused", "closed"])
    labelled = serializers.IntegerField()
    remaining = serializers.IntegerField()
    reserved = serializers.IntegerField()


def _assignments(member: Membership, slots: Sequence[Assignment]) -> list[payloads.Payload]:
    senses = payloads.sense_payloads(member.campaign, (slot.item.lemma for slot in slots))
    suggestions = suggest_with_claims(member, slots)
    reasons, revised = send_back_reasons(member, slots), revised_items(member, slots)
    return [
        {
            "id": slot.pk,
            "lemma": payloads.lemma_payload(slot.item.lemma),
            "unit": slot.item.unit_id,
            "occurrence": payloads.occurrence_payload(slot.item),
            "senses": senses[slot.item.lemma_id],
            "sent_back": reasons.get(slot.item_id),
            "revised": slot.item_id in revised,
            **suggestion_payload(suggestions.get(slot.pk)),
        }
        for slot in slots
    ]


def _news(
    member: Membership, slots: Sequence[Assignment], known: set[int]
) -> list[payloads.Payload]:
    """The assignments, less all that the caller has already."""
    new = {one["id"]: one for one in _assignments(member, [s for s in slots if s.pk not in known])}
    met = {slot.item.lemma_id for slot in slots if slot.pk in known}
    unmet = work_on_lemmas(member, {slot.item.lemma_id for slot in slots} - met)
    for one in new.values():
        if work := unmet.pop(one["lemma"]["id"], None):
            one["entry"] = work_payload(work)
        else:
            del one["senses"]
    return [new.get(slot.pk, {"id": slot.pk}) for slot in slots]


def _upcoming(receipt: Receipt, slot_ids: list[int]) -> list[payloads.Payload]:
    """A label teaches its own lemma. In reading order an earlier one may have taught another."""
    member, taught = receipt.member, receipt.item.lemma_id
    slots = still_held(member, slot_ids)
    due = [s for s in slots if member.campaign.by_text or s.item.lemma_id == taught or not s.ranked]
    suggestions = suggest_with_claims(member, due)
    changed = {slot.pk: suggestion_payload(suggestions.get(slot.pk)) for slot in due}
    return [{"id": slot.pk, **changed.get(slot.pk, {})} for slot in slots]


@extend_schema(request=ClaimSerializer, responses=AssignmentSerializer(many=True))
@api_view(["POST"])
def claims(request: Request, name: str) -> Response:
    """The caller's unlabelled assignments, topped up to `count`.

    In reading order, the next `count` of their passage; a new one is dealt when none is left.
    """
    member = member_of(request.user, name, Role.ANNOTATOR)
    asked = payloads.validated(ClaimSerializer, request)
    slots = claim_assignments(member, asked["count"])
    if "known" not in asked:
        return Response(_assignments(member, slots))
    version = member.campaign.senses_version
    known = asked["known"] if asked.get("senses_version", version) == version else []
    return Response(_news(member, slots, set(known)))


@extend_schema(request=AnswerSerializer, responses=ReceiptSerializer)
@api_view(["PUT"])
def label(request: Request, pk: int) -> Response:
    """Store an answer, and return the caller's newest one. Sending it again changes nothing.

    Where suggestions follow the first choice, this is the answer that carries one.
    """
    said = payloads.validated(AnswerSerializer, request)
    asked = said.pop("upcoming", None)
    receipt = record_label(annotator=caller(request), assignment_id=pk, answer=Answer(**said))
    return Response(
        {
            **payloads.label_payload(receipt.label),
            **suggestion_payload(suggest_after_choice(receipt.member, receipt.item, pk)),
            "sequence": receipt.label.sequence,
            "counted": receipt.counted,
            "why_not_counted": receipt.why_not_counted,
            "senses_version": receipt.member.campaign.senses_version,
            **({} if asked is None else {"upcoming": _upcoming(receipt, asked)}),
        }
    )


@extend_schema(responses=ProgressSerializer)
@api_view(["GET"])
def progress(request: Request, name: str) -> Response:
    """How far the caller has got, and whether what is left is reserved by colleagues."""
    return Response(asdict(own_progress(member_of(request.user, name, None))))


urlpatterns = [
    path("campaigns/<str:name>/claims/", claims, name="claims"),
    path("campaigns/<str:name>/progress/", progress, name="progress"),
    path("assignments/<int:pk>/label/", label, name="label"),
]
