"""Running text: reading a passage, objecting to a word's only sense, and finishing."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import payloads
from annotation.api.authentication import caller
from annotation.campaigns.members import finish_units
from annotation.labelling.passages import Target, object_to, passages_of, targets_in
from annotation.models import Role
from annotation.rules.policies import member_of, open_units


class TargetSerializer(serializers.Serializer):
    sentence = serializers.IntegerField(help_text="Its place in `sentences`, from 0.")
    lemma = payloads.LemmaSerializer()
    occurrence = payloads.OccurrenceSerializer()
    has_guidelines = serializers.BooleanField(help_text="Its lemma has some of its own.")
    assignment = serializers.IntegerField(
        allow_null=True, help_text="The caller's, if it waits for their label."
    )
    automatic = serializers.IntegerField(
        allow_null=True, help_text="The item's id, if it has one sense and nobody has objected."
    )


class PassageSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    open = serializers.BooleanField(help_text="The caller may still label and revise it.")
    sentences = serializers.ListField(child=serializers.CharField())
    targets = TargetSerializer(many=True)
    senses = serializers.DictField(
        child=payloads.SenseSerializer(many=True),
        help_text="By lemma's id, for the targets that are held or automatic.",
    )


def _target_payload(target: Target, places: dict[int, int]) -> payloads.Payload:
    item = target.item
    return {
        "sentence": places[item.occurrence.sentence_id],
        "lemma": payloads.lemma_payload(item.lemma),
        "occurrence": payloads.occurrence_payload(item),
        "has_guidelines": bool(item.lemma.guidelines),
        "assignment": target.held,
        "automatic": item.pk if target.automatic else None,
    }


@extend_schema(responses=PassageSerializer)
@api_view(["GET"])
def passage(request: Request, name: str, pk: int) -> Response:
    """A passage's text and its targets. The caller's answers are in `history/?passage=`."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    unit = passages_of(member).get(pk=pk)
    sentences, targets = dict(unit.sentences().values_list("pk", "text")), targets_in(member, unit)
    places = {sentence_id: place for place, sentence_id in enumerate(sentences)}
    lemmas = (target.item.lemma for target in targets if target.held or target.automatic)
    return Response(
        {
            "id": unit.pk,
            "name": unit.name,
            "open": open_units(member).filter(pk=pk).exists(),
            "sentences": list(sentences.values()),
            "targets": [_target_payload(target, places) for target in targets],
            "senses": payloads.sense_payloads(member.campaign, lemmas),
        }
    )


@extend_schema(request=None, responses={204: None})
@api_view(["PUT"])
def passage_finished(request: Request, name: str, pk: int) -> Response:
    """Give up, for good, the right to label or revise this passage."""
    member = member_of(request.user, name, Role.ANNOTATOR)
    finish_units(member, [passages_of(member).get(pk=pk)])
    return Response(status=204)


@extend_schema(request=None, responses={204: None})
@api_view(["PUT"])
def objection(request: Request, pk: int) -> Response:
    """Make an automatic item an ordinary one, which the caller's next claim brings."""
    object_to(annotator=caller(request), item_id=pk)
    return Response(status=204)


urlpatterns = [
    path("campaigns/<str:name>/passages/<int:pk>/", passage, name="passage"),
    path(
        "campaigns/<str:name>/passages/<int:pk>/finished/",
        passage_finished,
        name="passage-finished",
    ),
    path("items/<int:pk>/objection/", objection, name="objection"),
]
