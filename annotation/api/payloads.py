"""The shapes in which several routes give occurrences, senses and labels.

The serializers describe them for the schema. The functions build them, because a serializer
is too slow for the hundreds of senses in one claim.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

from annotation.answers import MISSING_SENSE, ExtentAnswer, expression_in
from annotation.models import Campaign, CampaignLemma, Item, Label
from annotation.rules.extents import lemma_of
from core import limits
from core.lemmas import EVERY_LEMMA, ByWord
from core.prepared import Prepared
from senses.formats.records import SenseRecord
from senses.models import Sense

Payload = dict[str, Any]

_SENSE_COLUMNS = {
    **{name: name for name in ("key", "number", "gloss", "tags", "pronominal", "parent")},
    "headword": "entry__headword",
    "entry": "entry_id",
    **{name: name for name in ("examples", "synonyms", "hypernyms", "synset", "notes")},
}


def spans_field(help_text: str) -> serializers.ListField:
    pair = serializers.ListField(child=serializers.IntegerField())
    return serializers.ListField(child=pair, help_text=help_text)


class ExtentSerializer(serializers.Serializer):
    lemma = serializers.CharField()
    pos = serializers.CharField()
    spans = spans_field("The start and end of each piece.")


class OccurrenceSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="In code points.")
    end = serializers.IntegerField(help_text="In code points, exclusive.")
    spans = spans_field(
        "The start and end of each piece. Only an expression with gaps has several."
    )
    lemma = serializers.CharField()
    pos = serializers.CharField()
    reflexive = serializers.ListField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="The start and end of the target's reflexive pronoun.",
    )
    tag = serializers.CharField(
        allow_null=True,
        help_text="In an audit, the key of the model-labelled sense: CORRECT or INCORRECT?",
    )


class ExampleSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.IntegerField(allow_null=True)
    end = serializers.IntegerField(allow_null=True)
    source = serializers.CharField()  # type: ignore[assignment]


class SenseSerializer(serializers.Serializer):
    key = serializers.CharField()
    number = serializers.CharField()
    gloss = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())
    pronominal = serializers.BooleanField()
    parent = serializers.CharField(help_text="The key of the sense that it refines.")  # type: ignore[assignment]
    headword = serializers.CharField()
    entry = serializers.IntegerField(help_text="Equal for the senses of one entry.")
    tagset = serializers.CharField(
        allow_blank=True, help_text="Equal for the senses of one tagset; empty for any other."
    )
    examples = ExampleSerializer(many=True)
    synonyms = serializers.ListField(
        child=serializers.CharField(), help_text="In a wordnet, the synset's other members."
    )
    hypernyms = serializers.ListField(child=serializers.CharField())
    synset = serializers.CharField(allow_blank=True, help_text="Its synset's id, in a wordnet.")
    notes = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Pairs of a title and a text.",
    )
    version = serializers.IntegerField(help_text="To send back as `senses_version`.")
    expression = ExtentSerializer(
        required=False, help_text="Only on a sense of an expression that the target is part of."
    )


class LemmaSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class RankedSenseSerializer(serializers.Serializer):
    key = serializers.CharField(max_length=300)
    probability = serializers.FloatField(min_value=0, max_value=1)


class LabelSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    unsure = serializers.BooleanField()
    comment = serializers.CharField()
    proposed_gloss = serializers.CharField()


def sequence_field(help_text: str | None = None) -> serializers.IntegerField:
    # Up to the largest integer that JavaScript holds exactly.
    return serializers.IntegerField(
        min_value=0, max_value=2**53 - 1, required=False, allow_null=True, help_text=help_text
    )


def ids_field(most: int, help_text: str, **options: Any) -> serializers.ListField:
    one = serializers.IntegerField(min_value=0, max_value=2**63 - 1)
    return serializers.ListField(child=one, max_length=most, help_text=help_text, **options)


def senses_version_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0,
        max_value=2**31 - 1,
        required=False,
        help_text="The `version` of the senses chosen from, so that an answer that arrives "
        "after a revision keeps its meaning.",
    )


def unit_field() -> serializers.IntegerField:
    return serializers.IntegerField(help_text="Of work. In reading order, its passage's id.")


def validated(serializer: type[serializers.Serializer], request: Request) -> Payload:
    """The request's body as the serializer reads it, or a 400."""
    if request.data is None:
        raise ParseError(_("The request's body must be a JSON object."))
    return dict(_reader(serializer).run_validation(request.data))


def occurrence_payload(item: Item) -> Payload:
    """Needs the item's lemma, occurrence and sentence selected with it."""
    occurrence = item.occurrence
    reflexive = [occurrence.reflexive_start, occurrence.reflexive_end]
    return {
        "id": item.key,
        "text": occurrence.sentence.text,
        "start": occurrence.start,
        "end": occurrence.end,
        "spans": occurrence.spans,
        "lemma": item.lemma.lemma,
        "pos": item.lemma.pos,
        "reflexive": None if None in reflexive else reflexive,
        "tag": item.tag or None,
    }


def lemma_payload(lemma: CampaignLemma) -> Payload:
    return {"id": lemma.pk, "name": lemma.name}


def label_payload(label: Label) -> Payload:
    return {
        "label": label.answer,
        "unsure": label.unsure,
        "comment": label.comment,
        "proposed_gloss": label.proposed_gloss,
    }


def sense_payloads(campaign: Campaign, lemmas: Iterable[CampaignLemma]) -> dict[int, list[Payload]]:
    """The senses of each lemma, by its id, in one query."""
    words = {lemma.pk: (lemma.lemma, lemma.pos) for lemma in lemmas}
    rows = _senses(campaign.inventory_id, {EVERY_LEMMA, *(lemma for lemma, _pos in words.values())})
    senses: ByWord[Payload] = ByWord()
    for lemma, pos, *row in rows:
        sense = dict(zip(_SENSE_COLUMNS, row, strict=True), version=campaign.senses_version)
        sense["tagset"] = f"{campaign.pk} {pos}" if lemma == EVERY_LEMMA else ""
        senses.setdefault((lemma, pos), []).append(sense)
    return {pk: senses[word] for pk, word in words.items()}


def extent_payload(said: ExtentAnswer) -> Payload:
    return {"lemma": said.lemma, "pos": said.pos, "spans": said.spans}


def expression_senses(campaign: Campaign, answers: Iterable[str]) -> dict[str, list[Payload]]:
    """For each of the answers that names an expression, all that could be said on its extent."""
    readings = {answer: said for answer in answers if (said := expression_in(answer))}
    lemmas = {said.word: lemma_of(campaign, said) for said in readings.values()}
    for number, lemma in enumerate(lemmas.values(), start=1):
        lemma.pk = -number
    senses = sense_payloads(campaign, lemmas.values()) if lemmas else {}

    def on_extent(said: ExtentAnswer) -> Iterator[Payload]:
        own = senses.get(lemmas[said.word].pk, [])
        for sense in [*own, _missing_sense(campaign, said, own)]:
            key = said._replace(key=sense["key"]).answer
            if len(key) <= limits.KEY_CHARACTERS:
                yield sense | {
                    "key": key,
                    "headword": said.lemma,
                    "expression": extent_payload(said),
                }

    return {answer: list(on_extent(said)) for answer, said in readings.items()}


def _missing_sense(campaign: Campaign, said: ExtentAnswer, senses: list[Payload]) -> Payload:
    record = asdict(SenseRecord(MISSING_SENSE, "", _("Missing sense")))
    entry = senses[-1]["entry"] if senses else 0
    known = {
        "tagset": "",
        "headword": said.lemma,
        "entry": entry,
        "version": campaign.senses_version,
    }
    return {name: record.get(name) for name in _SENSE_COLUMNS} | known


@Prepared
def _senses(inventory_id: int, lemmas: set[str]) -> QuerySet[Sense, tuple[Any, ...]]:
    return Sense.objects.offered(inventory_id).listed(lemmas, *_SENSE_COLUMNS.values())


@cache
def _reader(serializer: type[serializers.Serializer]) -> serializers.Serializer:
    # Making one copies all of its fields, which takes longer than reading a label.
    return serializer()
