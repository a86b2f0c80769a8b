"""The expressions that an assignment's target may be part of."""

import re

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.campaigns.lifecycle import refuse_audit
from annotation.labelling.expressions import Surroundings
from annotation.labelling.own_work import own_claim
from core import limits
from core.spans import as_spans


class MarkedSerializer(serializers.Serializer):
    spans = serializers.RegexField(
        r"^[0-9]{1,6}-[0-9]{1,6}(,[0-9]{1,6}-[0-9]{1,6})*\Z",
        max_length=limits.KEY_CHARACTERS,
        required=False,
        help_text="The words that the caller has marked, as 3-6,12-20.",
    )


class OfferSerializer(payloads.ExtentSerializer):
    senses = payloads.SenseSerializer(
        many=True,
        help_text="Each `key` is a label that holds the extent. The last is MISSING_SENSE.",
    )


class ExpressionsSerializer(serializers.Serializer):
    words = payloads.spans_field("The start and end of each word of the sentence.")
    expressions = OfferSerializer(many=True)


@extend_schema(parameters=[MarkedSerializer], responses=ExpressionsSerializer)
@api_view(["GET"])
def expressions(request: Request, pk: int) -> Response:
    """The inventory's expressions that fit round the target, or that the marked words may be."""
    member, claim = own_claim(caller(request), pk)
    refuse_audit(member.campaign)
    query = MarkedSerializer(data=request.query_params)
    query.is_valid(raise_exception=True)
    item = claim.assignment.item
    item.campaign = member.campaign
    around = Surroundings(item)
    marked = re.findall("([0-9]+)-([0-9]+)", query.validated_data.get("spans", ""))
    spans = as_spans([int(start), int(end)] for start, end in marked)
    readings = around.marked(spans) if spans else around.fitting()
    senses = payloads.expression_senses(member.campaign, [said.answer for said in readings])
    offers = [payloads.extent_payload(said) | {"senses": senses[said.answer]} for said in readings]
    return Response({"words": around.words, "expressions": offers})


urlpatterns = [path("assignments/<int:pk>/expressions/", expressions, name="expressions")]
