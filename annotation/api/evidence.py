"""What helps an adjudicator to decide: precedents, context, history and an estimate."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.adjudication.decisions import adjudicator_of
from annotation.adjudication.estimates import estimate_on
from annotation.adjudication.history import answers_in_words, item_history
from annotation.adjudication.precedents import precedents
from annotation.adjudication.votes import votes_on
from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.labelling.own_work import sentences_around
from annotation.models import Role
from annotation.rules.policies import member_of, met_lemmas, visible_items


class ActSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    who = serializers.CharField(allow_null=True)
    what = serializers.CharField()
    answers = serializers.ListField(child=serializers.CharField(), help_text="In words.")
    note = serializers.CharField()


class EvidenceSerializer(serializers.Serializer):
    precedents = serializers.DictField(
        child=payloads.OccurrenceSerializer(many=True),
        help_text="For each label on the item, the most similar items decided that way.",
    )
    before = serializers.ListField(child=serializers.CharField())
    after = serializers.ListField(child=serializers.CharField())
    history = ActSerializer(many=True)


class GuessSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The item's.")
    label = serializers.CharField()  # type: ignore[assignment]
    probability = serializers.FloatField()


@extend_schema(responses=EvidenceSerializer)
@api_view(["GET"])
def evidence(request: Request, pk: int) -> Response:
    """Similar decided items, the neighbouring sentences, and the item's history."""
    member = adjudicator_of(caller(request), pk)
    visible = visible_items(member)
    item = visible.select_related("occurrence__sentence").get(pk=pk)
    answers = {vote.label.answer for vote in votes_on(member.campaign, [item])[pk]}
    before, after = sentences_around(item.occurrence.sentence)
    acts = item_history(member.campaign, item)
    history = [
        {"at": act.at, "who": act.who, "what": act.what, "answers": words, "note": act.note}
        for act, words in zip(acts, answers_in_words(acts), strict=True)
    ]
    similar = {
        answer: [payloads.occurrence_payload(other) for other in others]
        for answer, others in precedents(item, answers, visible).items()
    }
    return Response({"precedents": similar, "before": before, "after": after, "history": history})


@extend_schema(responses=GuessSerializer(many=True))
@api_view(["GET"])
def guesses(request: Request, name: str, pk: int) -> Response:
    """Dawid and Skene's best guess for a lemma's items; none with fewer than three annotators."""
    member = member_of(request.user, name, Role.ADJUDICATOR)
    lemma = met_lemmas(member).get(pk=pk)
    found = estimate_on(visible_items(member).filter(lemma=lemma)).guesses
    return Response([{"id": item, **guess._asdict()} for (_lemma, item), guess in found.items()])


urlpatterns = [
    path("items/<int:pk>/evidence/", evidence, name="evidence"),
    path("campaigns/<str:name>/lemmas/<int:pk>/guesses/", guesses, name="guesses"),
]
