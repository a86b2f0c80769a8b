"""The agreement report of a campaign."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Role
from annotation.reports.study import campaign_study
from annotation.rules.policies import member_of, visible_units


class LevelSerializer(serializers.Serializer):
    level = serializers.ChoiceField(["fine", "coarse"], default="fine")


class StatisticSerializer(serializers.Serializer):
    value = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True, help_text="The 95% interval's lower bound.")
    high = serializers.FloatField(allow_null=True)
    reason = serializers.CharField(allow_null=True, help_text="Why `value` is null.")


class FiguresSerializer(serializers.Serializer):
    items = serializers.IntegerField(help_text="Items with two labels or more.")
    left_out = serializers.IntegerField(help_text="Items with too few labels to compare.")
    observed = StatisticSerializer()
    cohen_kappa = StatisticSerializer()
    fleiss_kappa = StatisticSerializer()
    krippendorff_alpha = StatisticSerializer()
    gwet_ac1 = StatisticSerializer()


class TeamFiguresSerializer(FiguresSerializer):
    kappa_pairs = serializers.IntegerField(help_text="Pairs that `cohen_kappa` is the mean of.")
    kappa_pairs_left_out = serializers.IntegerField(help_text="Pairs whose kappa is undefined.")


class PairFiguresSerializer(FiguresSerializer):
    annotators = serializers.ListField(child=serializers.CharField())
    pooled_cohen_kappa = StatisticSerializer()


class SenseFiguresSerializer(FiguresSerializer):
    labels = serializers.IntegerField()
    specific_agreement = StatisticSerializer()


class ConfusionSerializer(serializers.Serializer):
    labels = serializers.ListField(child=serializers.CharField())
    items = serializers.IntegerField(help_text="Items on which two annotators gave these labels.")


class LemmaFiguresSerializer(TeamFiguresSerializer):
    senses = serializers.DictField(child=SenseFiguresSerializer())
    confusions = ConfusionSerializer(many=True)


class TagsetFiguresSerializer(LemmaFiguresSerializer):
    lemmas = serializers.ListField(child=serializers.CharField())


class AgreementSummarySerializer(serializers.Serializer):
    overall = TeamFiguresSerializer()
    pooled = TeamFiguresSerializer()
    lemmas = serializers.DictField(child=TeamFiguresSerializer())
    pairs = PairFiguresSerializer(many=True)


class ExtentFiguresSerializer(TeamFiguresSerializer):
    with_expression = serializers.IntegerField(help_text="Shared items that someone read as one.")
    differing = serializers.IntegerField(help_text="Items left out of the figures on senses.")


class AgreementReportSerializer(AgreementSummarySerializer):
    lemmas = serializers.DictField(child=LemmaFiguresSerializer())
    tagsets = serializers.DictField(
        child=TagsetFiguresSerializer(), help_text="The lemmas that share a tagset, as one."
    )
    without_special_answers = AgreementSummarySerializer()
    control = TeamFiguresSerializer(
        allow_null=True, help_text="`overall` on the control group, if suggestions were shown."
    )
    extents = ExtentFiguresSerializer(
        allow_null=True, help_text="On the target's words, if someone marked an expression."
    )
    hidden_lemmas = serializers.IntegerField(help_text="Lemmas that the caller may still label.")


@extend_schema(parameters=[LevelSerializer], responses=AgreementReportSerializer)
@api_view(["GET"])
def agreement(request: Request, name: str) -> Response:
    """Agreement on the blind labels of the lemmas that the caller may see."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    query = LevelSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    coarse = query.validated_data["level"] == "coarse"
    study = campaign_study(member.campaign, visible_units(member), coarse=coarse)
    return Response(study.report() | {"hidden_lemmas": study.hidden_lemmas})


urlpatterns = [path("campaigns/<str:name>/agreement/", agreement, name="agreement")]
