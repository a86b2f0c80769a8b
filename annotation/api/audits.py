"""The report of an audit."""

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.agreement import StatisticSerializer, TeamFiguresSerializer
from annotation.audits import audit_report
from annotation.models import Role
from annotation.rules.policies import member_of, visible_lemmas


class UnsettledRangeSerializer(serializers.Serializer):
    at_worst = serializers.FloatField(help_text="If every unsettled tag proves incorrect.")
    at_best = serializers.FloatField(help_text="If every one proves correct.")


class PrecisionSerializer(serializers.Serializer):
    items = serializers.IntegerField(help_text="Tags settled as correct or incorrect.")
    correct = serializers.IntegerField()
    left_out = serializers.IntegerField()
    left_out_reasons = serializers.DictField(
        child=serializers.IntegerField(), help_text="Under disputed, awaiting, excluded, dropped."
    )
    precision = StatisticSerializer()
    unsettled_range = UnsettledRangeSerializer(allow_null=True)


class LemmaPrecisionSerializer(PrecisionSerializer):
    tags = serializers.IntegerField(help_text="The lemma's tags, sampled or not.")


class BandPrecisionSerializer(PrecisionSerializer):
    at_least = serializers.FloatField(allow_null=True, help_text="Null for tags with none.")
    below = serializers.FloatField(allow_null=True, help_text="The last band includes 1.")


class AuditSamplingSerializer(serializers.Serializer):
    tags = serializers.IntegerField(help_text="Those that the sample was drawn from.")
    items = serializers.IntegerField(help_text="Those that were drawn.")
    sample = serializers.IntegerField(allow_null=True)
    per_lemma = serializers.IntegerField(allow_null=True)
    seed = serializers.IntegerField()


class AuditReportSerializer(serializers.Serializer):
    tagger = serializers.CharField()
    origin = serializers.CharField(help_text="Always `model-labelled`.")
    sampling = AuditSamplingSerializer()
    overall = PrecisionSerializer()
    unweighted = PrecisionSerializer(
        allow_null=True, help_text="The plain share, where `overall` weights the lemmas."
    )
    lemmas = serializers.DictField(child=LemmaPrecisionSerializer())
    confidence = BandPrecisionSerializer(many=True)
    agreement = TeamFiguresSerializer(help_text="The judges', with all lemmas as one table.")
    hidden_lemmas = serializers.IntegerField(help_text="Lemmas that the caller may still judge.")
    caveats = serializers.ListField(child=serializers.CharField())


@extend_schema(responses=AuditReportSerializer)
@api_view(["GET"])
def precision(request: Request, name: str) -> Response:
    """An audit's report, on the lemmas that the caller may see. Other campaigns have none."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    if not member.campaign.is_audit:
        raise Http404
    return Response(audit_report(member.campaign, visible_lemmas(member)))


urlpatterns = [path("campaigns/<str:name>/precision/", precision, name="precision")]
