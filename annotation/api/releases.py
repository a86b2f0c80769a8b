"""Freezing the gold, and exporting it."""

from collections.abc import Sequence
from typing import Any

from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import fields
from annotation.api.jobs import STARTED, start_job
from annotation.api.paging import PageQuerySerializer, page_schema, paged
from annotation.api.payloads import Payload, validated
from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports import FORMATS, Options
from annotation.exports.options import LEVELS, SPLIT_UNITS
from annotation.gold.jobs import export_for, export_parameters, open_archive
from annotation.gold.releases import check_release, readable_releases, release_named
from annotation.gold.taggers import require_may_take_tagger
from annotation.models import Membership, Release, Role
from annotation.rules.policies import member_of
from core import limits


class ReleaseSerializer(serializers.Serializer):
    name = serializers.CharField()
    notes = serializers.CharField()
    items = serializers.IntegerField()
    gold_items = serializers.IntegerField()
    sha256 = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewReleaseSerializer(fields.StrictSerializer):
    name = fields.name_field("Such as v1.0.")
    notes = fields.optional_text(limits.COMMENT_CHARACTERS, "They go into the dataset card.")


class ExportSerializer(fields.StrictSerializer):
    release = fields.optional_text(limits.NAME_CHARACTERS, "By default, the gold as it stands.")
    format = serializers.ChoiceField([*FORMATS], required=False)
    level = serializers.ChoiceField(LEVELS, required=False)
    keep_missing_sense = serializers.BooleanField(required=False)
    keep_other_pos = serializers.BooleanField(required=False)
    min_per_sense = serializers.IntegerField(min_value=1, required=False)
    balance = serializers.BooleanField(required=False)
    split = serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        required=False,
        help_text="Percentages for train, dev and test.",
    )
    split_by = serializers.ChoiceField(SPLIT_UNITS, required=False)
    seed = serializers.IntegerField(required=False)
    with_labels = serializers.BooleanField(required=False)
    with_text = serializers.BooleanField(required=False)
    with_work = serializers.BooleanField(required=False, help_text="It may name people.")


def _member(request: Request, name: str, role: Role) -> Membership:
    member = member_of(request.user, name, role)
    refuse_audit(member.campaign)
    return member


def _release_payloads(found: Sequence[Release]) -> Any:
    return ReleaseSerializer(found, many=True).data


@extend_schema(
    methods=["GET"], parameters=[PageQuerySerializer], responses=page_schema(ReleaseSerializer)
)
@extend_schema(methods=["POST"], request=NewReleaseSerializer, responses=STARTED)
@api_view(["GET", "POST"])
def releases(request: Request, name: str) -> Response:
    """The campaign's releases. POST, which is for managers, freezes the gold as a new one."""
    member = _member(request, name, Role.ADJUDICATOR if request.method == "GET" else Role.MANAGER)
    readable = readable_releases(member)
    if request.method == "GET":
        return paged(request, readable.defer("card"), _release_payloads)

    def prepare(given: Payload) -> tuple[str, Payload]:
        return "freeze", {**given, "name": check_release(member.campaign, **given)}

    given = validated(NewReleaseSerializer, request)
    return start_job(request, given, prepare, campaign=member.campaign, makes=readable)


@extend_schema(request=ExportSerializer, responses=STARTED)
@api_view(["POST"])
def exports(request: Request, name: str) -> Response:
    """Write the gold that the caller may see, or a release, into a zip archive."""
    member = _member(request, name, Role.ADJUDICATOR)

    def prepare(given: Payload) -> tuple[str, Payload]:
        if release := given.pop("release"):
            # The refusal of a wrong name lists the releases.
            readable_releases(member)
            release = release_named(member.campaign, release).name
        return "export", export_parameters(export_for(member, release, Options(**given)))

    given = validated(ExportSerializer, request)
    return start_job(request, given, prepare, campaign=member.campaign)


@extend_schema(request=None, responses=STARTED)
@api_view(["POST"])
def taggers(request: Request, name: str) -> Response:
    """Write the campaign's tagger into a zip archive, which is fetched as an export is."""
    member = member_of(request.user, name, Role.MANAGER)
    require_may_take_tagger(member)
    return start_job(request, {}, lambda given: ("export_tagger", given), campaign=member.campaign)


@extend_schema(responses={(200, "application/zip"): bytes})
@api_view(["GET"])
def archive(request: Request, name: str, job_id: int) -> FileResponse:
    """The archive that a finished job of the caller's wrote. It is kept for two days."""
    file, file_name = open_archive(member_of(request.user, name, Role.ADJUDICATOR), job_id)
    return FileResponse(file, as_attachment=True, filename=file_name)


urlpatterns = [
    path("campaigns/<str:name>/releases/", releases, name="releases"),
    path("campaigns/<str:name>/exports/", exports, name="exports"),
    path("campaigns/<str:name>/exports/<int:job_id>/", archive, name="archive"),
    path("campaigns/<str:name>/taggers/", taggers, name="taggers"),
]
