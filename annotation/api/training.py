"""The training round: the next item, and feedback on an answer."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.labelling.exercises import must_train
from annotation.models import Membership, Role
from annotation.quality.training import answer_exercise, attempt_of, latest_attempt
from annotation.rules.policies import member_of
from core import limits


class ExerciseSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    attempt = serializers.IntegerField(help_text="To send back with the answer.")
    lemma = payloads.LemmaSerializer()
    occurrence = payloads.OccurrenceSerializer()
    senses = payloads.SenseSerializer(many=True)


class TrainingSerializer(serializers.Serializer):
    due = serializers.BooleanField(help_text="Whether claims stay empty until it is passed.")
    pass_mark = serializers.IntegerField(allow_null=True, help_text="A percentage.")
    total = serializers.IntegerField()
    answered = serializers.IntegerField(help_text="In the latest attempt.")
    right = serializers.IntegerField()
    next = ExerciseSerializer(
        allow_null=True, help_text="After an attempt's last item, the first of another."
    )


class TrainingAnswerSerializer(serializers.Serializer):
    label = serializers.CharField(max_length=limits.KEY_CHARACTERS)  # type: ignore[assignment]
    attempt = serializers.IntegerField(min_value=1, max_value=2**31 - 1)


class FeedbackSerializer(serializers.Serializer):
    label = serializers.CharField(help_text="The first one sent, which stands.")  # type: ignore[assignment]
    gold = serializers.ListField(child=serializers.CharField())
    reason = serializers.CharField(help_text="The adjudicator's.")
    training = TrainingSerializer()


def _training_payload(member: Membership) -> payloads.Payload:
    latest = latest_attempt(member)
    coming = latest if latest.left else attempt_of(member, latest.number + 1)
    item = coming.left[0] if coming.left else None
    return {
        "due": must_train(member),
        "pass_mark": member.campaign.pass_mark,
        "total": latest.answered + len(latest.left),
        "answered": latest.answered,
        "right": latest.right,
        "next": item
        and {
            "id": item.pk,
            "attempt": coming.number,
            "lemma": payloads.lemma_payload(item.lemma),
            "occurrence": payloads.occurrence_payload(item),
            "senses": payloads.sense_payloads(member.campaign, [item.lemma])[item.lemma_id],
        },
    }


@extend_schema(responses=TrainingSerializer)
@api_view(["GET"])
def training(request: Request, name: str) -> Response:
    """How far the caller has got with the training round, and its next item."""
    return Response(_training_payload(member_of(request.user, name, Role.ANNOTATOR)))


@extend_schema(request=TrainingAnswerSerializer, responses=FeedbackSerializer)
@api_view(["PUT"])
def training_label(request: Request, name: str, pk: int) -> Response:
    """Answer a training item, and learn its gold. Sending it again changes nothing."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    body = payloads.validated(TrainingAnswerSerializer, request)
    label, gold = answer_exercise(member, pk, answer=body["label"], attempt=body["attempt"])
    feedback = {"label": label.answer, "gold": gold.answers, "reason": gold.reason}
    member.refresh_from_db(fields=["trained"])
    return Response({**feedback, "training": _training_payload(member)})


urlpatterns = [
    path("campaigns/<str:name>/training/", training, name="training"),
    path("campaigns/<str:name>/training/<int:pk>/label/", training_label, name="training-label"),
]
