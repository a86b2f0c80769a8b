"""The arguments of an annotator's own targets. Claims leave them out, so as to stay quick."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.payloads import Payload, ids_field
from annotation.lab.arguments.jobs import ensure_parsing
from annotation.lab.arguments.parses import arguments_of
from annotation.models import Campaign, Role
from annotation.rules.policies import member_of
from core import limits
from corpora.arguments import OBJECT, Argument


class ArgumentsQuerySerializer(serializers.Serializer):
    assignment = ids_field(
        limits.ARGUMENTS_BATCH,
        "Repeat it for each id. Those that were never the caller's are left out.",
        default=list,
    )


class ArgumentSerializer(serializers.Serializer):
    function = serializers.CharField(help_text="Such as `nsubj`, `obj` or `obl:à`.")
    role = serializers.ChoiceField(["subject", "object", "complement"])
    head = serializers.CharField()
    spans = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField(), min_length=2, max_length=2),
        help_text="Of its head and its preposition, in code points, end exclusive.",
    )


class AssignmentArgumentsSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(["parsed", "waiting", "failed", "unparsed"])
    arguments = ArgumentSerializer(many=True)


def _argument_payload(argument: Argument) -> Payload:
    role = "object" if argument.function == OBJECT else "complement"
    return {
        "function": argument.function,
        "role": "subject" if argument.is_surface_subject else role,
        "head": argument.head,
        "spans": argument.spans,
    }


def _state_without_parse(campaign: Campaign) -> str:
    if not campaign.pipeline:
        return "unparsed"
    return "failed" if ensure_parsing(campaign).finished else "waiting"


@extend_schema(
    parameters=[ArgumentsQuerySerializer], responses=AssignmentArgumentsSerializer(many=True)
)
@api_view(["GET"])
def arguments(request: Request, name: str) -> Response:
    """The arguments of the targets of assignments that the caller holds or once held."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    query = ArgumentsQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    claims = member.user.claims.filter(
        assignment__campaign=member.campaign, assignment__in=query.validated_data["assignment"]
    )
    rows = claims.select_related("assignment__item__occurrence__sentence").order_by("assignment")
    occurrences = {claim.assignment_id: claim.assignment.item.occurrence for claim in rows}
    found = arguments_of(list(occurrences.values()), member.campaign.pipeline)
    is_whole = all(occurrence.pk in found for occurrence in occurrences.values())
    otherwise = None if is_whole else _state_without_parse(member.campaign)
    return Response(
        [
            {
                "id": pk,
                "state": "parsed" if occurrence.pk in found else otherwise,
                "arguments": [_argument_payload(each) for each in found.get(occurrence.pk, ())],
            }
            for pk, occurrence in occurrences.items()
        ]
    )


urlpatterns = [path("campaigns/<str:name>/arguments/", arguments, name="arguments")]
