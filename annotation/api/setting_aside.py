"""Skipping and flagging items, and taking a label back."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.labelling.flags import flag_item
from annotation.labelling.labels import retract_label
from annotation.labelling.skips import skip_item, skipped_items, take_back_skipped
from annotation.models import Flag, Role
from annotation.rules.policies import member_of
from core import limits


class FlagSerializer(serializers.Serializer):
    reason = serializers.ChoiceField(Flag.Reason.values)
    comment = serializers.CharField(
        max_length=limits.COMMENT_CHARACTERS, required=False, allow_blank=True
    )
    sequence = payloads.sequence_field()
    withdrawn = serializers.BooleanField(
        required=False, write_only=True, help_text="To take the flag back."
    )


class RetractionSerializer(serializers.Serializer):
    sequence = serializers.IntegerField(
        min_value=0, max_value=2**53 - 1, help_text="Higher than the label's."
    )


class SkipsQuerySerializer(serializers.Serializer):
    lemma = serializers.IntegerField(required=False, help_text="A lemma's id. By default, all.")


class SkipsSerializer(serializers.Serializer):
    count = serializers.IntegerField()


@extend_schema(request=None, responses={204: None})
@api_view(["PUT"])
def skip(request: Request, pk: int) -> Response:
    """Leave an unlabelled item to colleagues."""
    skip_item(annotator=caller(request), assignment_id=pk)
    return Response(status=204)


@extend_schema(request=FlagSerializer, responses={204: None})
@api_view(["PUT"])
def flag(request: Request, pk: int) -> Response:
    """Report a bad occurrence to the managers, and skip it if it has no label of the caller's."""
    said = payloads.validated(FlagSerializer, request)
    flag_item(annotator=caller(request), assignment_id=pk, **said)
    return Response(status=204)


@extend_schema(request=RetractionSerializer, responses={204: None})
@api_view(["PUT"])
def retraction(request: Request, pk: int) -> Response:
    """Take the caller's label back, and keep the item. Sending it again changes nothing."""
    said = payloads.validated(RetractionSerializer, request)
    retract_label(annotator=caller(request), assignment_id=pk, **said)
    return Response(status=204)


@extend_schema(methods=["GET"], parameters=[SkipsQuerySerializer], responses=SkipsSerializer)
@extend_schema(methods=["DELETE"], parameters=[SkipsQuerySerializer], responses={204: None})
@api_view(["GET", "DELETE"])
def skips(request: Request, name: str) -> Response:
    """How many items that the caller skipped can still come back. DELETE has them offered again."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    query = SkipsQuerySerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    lemma_id = query.validated_data.get("lemma")
    if request.method == "DELETE":
        take_back_skipped(member, lemma_id)
        return Response(status=204)
    return Response({"count": skipped_items(member, lemma_id).count()})


urlpatterns = [
    path("assignments/<int:pk>/skip/", skip, name="skip"),
    path("assignments/<int:pk>/flag/", flag, name="flag"),
    path("assignments/<int:pk>/retraction/", retraction, name="retraction"),
    path("campaigns/<str:name>/skips/", skips, name="skips"),
]
