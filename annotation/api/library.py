"""Listing and importing inventories and corpora, and importing a gold dataset."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import fields
from annotation.api.authentication import caller
from annotation.api.jobs import STARTED, start_job
from annotation.api.paging import PageQuerySerializer, page_schema, paged
from annotation.api.payloads import Payload, validated
from annotation.importing import check_names, dataset_files
from annotation.importing.text_jobs import pipeline_parameters
from annotation.jobs.uploads import upload_paths
from annotation.models import Campaign
from annotation.rules.policies import require_may_start_campaigns
from core import limits
from core.languages import checked_language
from core.pos import OPEN_CLASSES
from corpora.formats.reading import RAW_TEXT
from corpora.formats.texts import LINE_BREAKS
from corpora.importing import sort_files
from corpora.models import Corpus
from corpora.pipelines import pipeline_for
from senses.models import Inventory


class _SourceSerializer(serializers.Serializer):
    name = serializers.CharField()
    language = serializers.CharField()
    source = serializers.CharField()  # type: ignore[assignment]
    licence = serializers.CharField()
    created_at = serializers.DateTimeField()


class InventorySerializer(_SourceSerializer):
    ordered_by = serializers.CharField()
    lemmas = serializers.IntegerField(source="lemma_count")
    senses = serializers.IntegerField(source="sense_count")


class CorpusSerializer(_SourceSerializer):
    sentences = serializers.IntegerField(source="sentence_count")
    occurrences = serializers.IntegerField(source="occurrence_count")


class _NewSourceSerializer(fields.TablesSerializer):
    name = fields.name_field()
    language = fields.optional_text(35, "A code such as fr. By default, the files' own.")
    source = fields.optional_text(1000, "Credited in releases.")  # type: ignore[assignment]
    licence = fields.optional_text(1000)


class NewInventorySerializer(_NewSourceSerializer):
    pos = serializers.ChoiceField(OPEN_CLASSES, required=False, help_text="Keep only this one.")
    lemmas = fields.LemmasField(default=list, help_text="Keep only these.")
    ordered_by = serializers.ChoiceField([*filter(None, Inventory.Order.values)], required=False)
    dump_date = serializers.DateField(default=None, allow_null=True)

    def validate_dump_date(self, day: Any) -> str | None:
        return str(day) if day else None


class NewCorpusSerializer(_NewSourceSerializer):
    pipeline = fields.optional_text(1000, "For raw text, spaCy's. By default, the language's.")
    line_breaks = serializers.ChoiceField(LINE_BREAKS, default="guess")


class NewDatasetSerializer(fields.FilesSerializer):
    name = fields.name_field("For the corpus and the campaign.")
    inventory = fields.optional_text(limits.NAME_CHARACTERS, "By default, made from the answers.")


def _described(serializer: type[serializers.Serializer], sources: Sequence[Any]) -> Any:
    return serializer(sources, many=True).data


def _prepare_inventory(given: Payload) -> tuple[str, Payload]:
    return "import_inventory", {**given, "name": Inventory.check_new_name(given["name"])}


def _prepare_corpus(given: Payload, *, may_download: bool) -> tuple[str, Payload]:
    name, language = Corpus.check_new_name(given["name"]), checked_language(given["language"])
    parameters = {**given, "name": name, "language": language}
    if RAW_TEXT not in sort_files(upload_paths(given["upload"]), None, Counter()).formats.values():
        return "import_corpus", parameters
    pipeline = given["pipeline"] or pipeline_for(language)
    return "parse_corpus", parameters | pipeline_parameters(pipeline, may_download=may_download)


def _prepare_dataset(given: Payload) -> tuple[str, Payload]:
    dataset_files(upload_paths(given["upload"]))
    inventory = Inventory.named(given["inventory"]) if given["inventory"] else None
    return "import_dataset", {**given, "name": check_names(given["name"], inventory)}


@extend_schema(
    methods=["GET"], parameters=[PageQuerySerializer], responses=page_schema(InventorySerializer)
)
@extend_schema(methods=["POST"], request=NewInventorySerializer, responses=STARTED)
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser])
def inventories(request: Request) -> Response:
    """The site's inventories. POST imports one from files."""
    require_may_start_campaigns(request.user)
    if request.method == "GET":
        return paged(request, Inventory.objects.all(), partial(_described, InventorySerializer))
    given = validated(NewInventorySerializer, request)
    return start_job(request, given, _prepare_inventory, makes=Inventory.objects.all())


@extend_schema(
    methods=["GET"], parameters=[PageQuerySerializer], responses=page_schema(CorpusSerializer)
)
@extend_schema(methods=["POST"], request=NewCorpusSerializer, responses=STARTED)
@api_view(["GET", "POST"])
@parser_classes([MultiPartParser])
def corpora(request: Request) -> Response:
    """The site's corpora. POST imports one from files."""
    require_may_start_campaigns(request.user)
    if request.method == "GET":
        return paged(request, Corpus.objects.all(), partial(_described, CorpusSerializer))
    given = validated(NewCorpusSerializer, request)
    prepare = partial(_prepare_corpus, may_download=caller(request).is_superuser)
    return start_job(request, given, prepare, makes=Corpus.objects.all())


@extend_schema(request=NewDatasetSerializer, responses=STARTED)
@api_view(["POST"])
@parser_classes([MultiPartParser])
def datasets(request: Request) -> Response:
    """Make a corpus and a campaign from a gold dataset. The caller becomes its manager."""
    require_may_start_campaigns(request.user)
    given = validated(NewDatasetSerializer, request)
    return start_job(request, given, _prepare_dataset, makes=Campaign.objects.all())


urlpatterns = [
    path("inventories/", inventories, name="inventories"),
    path("corpora/", corpora, name="corpora"),
    path("datasets/", datasets, name="datasets"),
]
