"""Suggestions in the annotator's routes, and the route that says why there are none."""

from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.labelling.own_work import own_claim
from annotation.rules.policies import member_of
from annotation.suggestions import State, Suggestion, suggestion_status
from annotation.suggestions.explaining import explain


class ReasonSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class SuggestedSerializer(serializers.Serializer):
    suggestion = payloads.RankedSenseSerializer(many=True, allow_null=True)
    suggestion_marked = serializers.BooleanField(
        help_text="Whether to mark its first sense as suggested: it is likelier right than wrong."
    )
    reason = ReasonSerializer(
        allow_null=True,
        help_text="The nearest example of the first sense, from the inventory or the caller.",
    )


class SuggestionStatusSerializer(serializers.Serializer):
    state = serializers.CharField(help_text=", ".join(State.values))
    message = serializers.CharField(help_text="Blank when there is nothing to explain.")


class ExplanationQuerySerializer(serializers.Serializer):
    sense = serializers.CharField(default=None, help_text="By default, the first one suggested.")


class ExplanationSerializer(serializers.Serializer):
    state = serializers.CharField(help_text="ready, waiting, no_worker or unavailable")
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        help_text="Of up to three words, the heaviest first, in code points, end exclusive.",
    )


def suggestion_payload(suggestion: Suggestion | None) -> payloads.Payload:
    return {
        "suggestion": suggestion.ranking if suggestion else None,
        "suggestion_marked": bool(suggestion and suggestion.marked),
        "reason": asdict(suggestion.reason) if suggestion and suggestion.reason else None,
    }


@extend_schema(responses=SuggestionStatusSerializer)
@api_view(["GET"])
def suggestions(request: Request, name: str) -> Response:
    """Whether suggestions are ready and, if not, why. Labelling never waits for them."""
    state = suggestion_status(member_of(request.user, name, None).campaign).state
    message = "" if state in (State.OFF, State.READY) else state.label
    return Response({"state": state.value, "message": message})


@extend_schema(parameters=[ExplanationQuerySerializer], responses=ExplanationSerializer)
@api_view(["GET"])
def explanation(request: Request, pk: int) -> Response:
    """The words that weigh most for a sense that was suggested. While `waiting`, ask again."""
    member, claim = own_claim(caller(request), pk)
    query = ExplanationQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    return Response(explain(member, claim, query.validated_data["sense"])._asdict())


urlpatterns = [
    path("campaigns/<str:name>/suggestions/", suggestions, name="suggestions"),
    path("assignments/<int:pk>/explanation/", explanation, name="explanation"),
]
