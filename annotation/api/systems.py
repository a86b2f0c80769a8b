"""Systems, their predictions and their scores."""

import math
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.agreement import StatisticSerializer
from annotation.api.fields import StrictSerializer, optional_text
from annotation.api.paging import PageQuerySerializer, page_schema, paged, read_query
from annotation.gold.releases import release_named
from annotation.models import Role
from annotation.rules.policies import member_of, visible_units
from annotation.systems.mistakes import error_report
from annotation.systems.scoreboard import scoreboard
from annotation.systems.sheet import sheet_for
from annotation.systems.storing import (
    delete_system,
    describe_system,
    prediction_rows,
    predictions_on,
    store_predictions,
    system_named,
)
from core import limits
from core.text import composed
from corpora.formats.predictions import PredictionRecord


class SystemSerializer(serializers.Serializer):
    name = serializers.CharField()
    predictions = serializers.IntegerField(help_text="On the items that the caller may see.")
    unreadable = serializers.IntegerField(help_text="A language model's replies with no sense.")
    recipe = serializers.DictField(allow_null=True, help_text="Its model, prompt and settings.")
    tokens = serializers.IntegerField(help_text="What asking it has cost.")
    suggested = serializers.BooleanField(help_text="Whether it has been a source of suggestions.")
    updated_at = serializers.DateTimeField()


class _KeysField(serializers.ListField):
    child = serializers.CharField(max_length=limits.KEY_CHARACTERS)

    def to_internal_value(self, data: Any) -> list[str]:
        keys = str(data).split() if isinstance(data, str | int) else data
        return super().to_internal_value(keys)


class SentPredictionSerializer(serializers.Serializer):
    occurrence = serializers.CharField(help_text="The item's id, as in an export.")
    label = _KeysField(  # type: ignore[assignment]
        allow_null=True, help_text="Senses' keys, or one text with spaces between. Null abstains."
    )
    confidence = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)

    def validate_confidence(self, value: float | None) -> float | None:
        # The text "nan" is neither under 0 nor over 1.
        return None if value is None or math.isnan(value) else value


class PredictionsSerializer(StrictSerializer):
    predictions = serializers.ListField(
        child=SentPredictionSerializer(), max_length=limits.PREDICTIONS_A_REQUEST
    )
    add = serializers.BooleanField(default=False, help_text="Keep its answers on other items.")
    release = optional_text(limits.NAME_CHARACTERS, "Whose keys they are. By default, today's.")


class StoredPredictionsSerializer(serializers.Serializer):
    system = serializers.CharField()
    predictions = serializers.IntegerField()
    replaced = serializers.BooleanField()
    notes = serializers.DictField(child=serializers.IntegerField())


class PredictionSerializer(serializers.Serializer):
    occurrence = serializers.CharField()
    lemma = serializers.CharField()
    pos = serializers.CharField()
    predicted_sense = serializers.CharField(allow_null=True, help_text="Today's keys.")
    confidence = serializers.FloatField(allow_null=True)
    origin = serializers.CharField(help_text="Always `model-labelled`.")


class ScoreboardQuerySerializer(StrictSerializer):
    release = optional_text(limits.NAME_CHARACTERS, "By default, the present gold.")
    against = optional_text(limits.NAME_CHARACTERS, "The system to test the others against.")
    errors = optional_text(limits.NAME_CHARACTERS, "A system whose errors to add.")  # type: ignore[assignment]


class ScoresSerializer(serializers.Serializer):
    items = serializers.IntegerField()
    answered = serializers.IntegerField()
    precision = StatisticSerializer()
    recall = StatisticSerializer()
    f1 = StatisticSerializer()
    macro_f1 = StatisticSerializer()


class SystemScoresSerializer(ScoresSerializer):
    outdated = serializers.IntegerField(help_text="Answers that a revision left no meaning.")
    suggested = serializers.BooleanField(help_text="Its answers were shown to the annotators.")
    control = ScoresSerializer(allow_null=True, help_text="If any suggestions were shown.")


class PairedTestSerializer(serializers.Serializer):
    system = serializers.CharField()
    against = serializers.CharField()
    difference = StatisticSerializer(help_text="In F1.")
    p_value = serializers.FloatField(allow_null=True)
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()


class ScoreboardSerializer(serializers.Serializer):
    campaign = serializers.CharField()
    release = serializers.CharField(allow_null=True)
    items = serializers.IntegerField()
    left_out = serializers.DictField(child=serializers.IntegerField())
    hidden_lemmas = serializers.IntegerField(help_text="Lemmas that the caller may still label.")
    systems = serializers.DictField(child=SystemScoresSerializer())
    baselines = serializers.DictField(child=ScoresSerializer())
    comparisons = PairedTestSerializer(many=True)
    warnings = serializers.ListField(child=serializers.CharField())
    errors = serializers.DictField(required=False, help_text="By lemma.")  # type: ignore[assignment]


@extend_schema(parameters=[PageQuerySerializer], responses=page_schema(SystemSerializer))
@api_view(["GET"])
def systems(request: Request, name: str) -> Response:
    """The campaign's systems."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    seen, rows = visible_units(member), member.campaign.systems.all()
    return paged(request, rows, lambda page: [describe_system(row, seen) for row in page])


@extend_schema(
    methods=["PUT"], request=PredictionsSerializer, responses=StoredPredictionsSerializer
)
@extend_schema(methods=["DELETE"], responses={204: None})
@api_view(["PUT", "DELETE"])
def one_system(request: Request, name: str, system: str) -> Response:
    """Make the system or replace its predictions, or delete it. Neither touches the gold."""
    member = member_of(request.user, name, Role.MANAGER)
    campaign = member.campaign
    if request.method == "DELETE":
        delete_system(campaign.systems.get(name=system), actor=member.user)
        return Response(status=204)
    sent = payloads.validated(PredictionsSerializer, request)
    records = (
        PredictionRecord(
            composed(row["occurrence"]), tuple(map(composed, row["label"] or ())), row["confidence"]
        )
        for row in sent["predictions"]
    )
    release = release_named(campaign, sent["release"]) if sent["release"] else None
    options = {"release": release, "add": sent["add"]}
    return Response(store_predictions(campaign, system, records, actor=member.user, **options))


@extend_schema(parameters=[PageQuerySerializer], responses=page_schema(PredictionSerializer))
@api_view(["GET"])
def predictions(request: Request, name: str, system: str) -> Response:
    """A system's answers on the items whose labels the caller may see."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    rows = predictions_on(member.campaign.systems.get(name=system), visible_units(member))
    return paged(request, rows, lambda page: list(prediction_rows(member.campaign, page)))


@extend_schema(parameters=[ScoreboardQuerySerializer], responses=ScoreboardSerializer)
@api_view(["GET"])
def scores(request: Request, name: str) -> Response:
    """Every system's scores, on the items that the caller may see."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    query = read_query(request, ScoreboardQuerySerializer)
    sheet = sheet_for(member, query["release"])
    board = scoreboard(sheet, query["against"])
    if query["errors"]:
        board["errors"] = error_report(sheet, system_named(member.campaign, query["errors"]))
    return Response(board)


_ROOT = "campaigns/<str:name>/"
urlpatterns = [
    path(f"{_ROOT}systems/", systems, name="systems"),
    path(f"{_ROOT}systems/<str:system>/", one_system, name="system"),
    path(f"{_ROOT}systems/<str:system>/predictions/", predictions, name="predictions"),
    path(f"{_ROOT}scoreboard/", scores, name="scoreboard"),
]
