"""A campaign's team."""

from collections.abc import Sequence
from functools import partial

from django.urls import path
from django.views.decorators.cache import never_cache
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.accounts.users import can_log_in
from annotation.api.fields import StrictSerializer
from annotation.api.paging import PageQuerySerializer, page_schema, paged
from annotation.api.payloads import Payload, validated
from annotation.labelling import team
from annotation.models import Membership, Role
from annotation.rules.policies import member_of


class MemberSerializer(serializers.Serializer):
    user = serializers.CharField()
    roles = serializers.ListField(child=serializers.CharField())
    joined = serializers.BooleanField(help_text="Whether the person can log in.")
    labelled = serializers.IntegerField()
    held = serializers.IntegerField(help_text="Items that the person holds, and has yet to label.")


class InvitedSerializer(MemberSerializer):
    invitation = serializers.URLField(
        allow_null=True, help_text="Only for a new account, and only in this answer."
    )


class RolesSerializer(StrictSerializer):
    roles = serializers.ListField(
        child=serializers.ChoiceField(Role.values), help_text="Empty to leave the team."
    )
    confirmed = serializers.BooleanField(default=False, help_text="Despite a 409's warnings.")


def _member_payloads(manager: Membership, people: Sequence[Membership]) -> list[Payload]:
    labelled, held = team.work_counts(manager)
    return [
        {
            "user": person.user.username,
            "roles": person.roles,
            "joined": can_log_in(person.user),
            "labelled": labelled[person.user_id],
            "held": held[person.user_id],
        }
        for person in people
    ]


@extend_schema(parameters=[PageQuerySerializer], responses=page_schema(MemberSerializer))
@api_view(["GET"])
def members(request: Request, name: str) -> Response:
    """Those who have a role, with the work that they have done."""
    manager = member_of(request.user, name, Role.MANAGER)
    people = manager.campaign.members.select_related("user")
    people = people.exclude(is_annotator=False, is_adjudicator=False, is_manager=False)
    return paged(request, people, partial(_member_payloads, manager))


@never_cache
@extend_schema(request=RolesSerializer, responses=InvitedSerializer)
@api_view(["PUT"])
def member(request: Request, name: str, username: str) -> Response:
    """Give a person these roles and no other, making the account if need be."""
    manager = member_of(request.user, name, Role.MANAGER)
    given = validated(RolesSerializer, request)
    roles = {Role(role) for role in given["roles"]}
    person, link = team.enrol(manager, username, roles, confirmed=given["confirmed"])
    return Response({**_member_payloads(manager, [person])[0], "invitation": link})


urlpatterns = [
    path("campaigns/<str:name>/members/", members, name="members"),
    path("campaigns/<str:name>/members/<str:username>/", member, name="member"),
]
