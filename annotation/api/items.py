"""A campaign's lemmas, items and gold, as rows."""

from collections.abc import Sequence
from functools import partial

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.answers import SPECIAL_ANSWERS
from annotation.api import payloads
from annotation.api.paging import MAX_ID, PageQuerySerializer, page_schema, paged, read_query
from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports import GoldItem
from annotation.exports.target import joined_keys
from annotation.gold.readings import as_read
from annotation.models import Campaign, CampaignLemma, Item, Role
from annotation.models.items import ItemQuerySet
from annotation.rules.policies import member_of, visible_items


class EntrySensesSerializer(payloads.LemmaSerializer):
    lemma = serializers.CharField()
    pos = serializers.CharField()
    senses = payloads.SenseSerializer(many=True)


class GoldQuerySerializer(PageQuerySerializer):
    lemma = serializers.IntegerField(
        min_value=1, max_value=MAX_ID, required=False, help_text="A lemma's id."
    )


class ItemQuerySerializer(GoldQuerySerializer):
    status = serializers.ChoiceField(Item.Status.values, required=False)


class GoldSerializer(serializers.Serializer):
    occurrence = serializers.CharField(help_text="Its id in exports, labels and predictions.")
    lemma = serializers.CharField()
    pos = serializers.CharField()
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="In code points.")
    end = serializers.IntegerField(help_text="In code points, exclusive.")
    spans = payloads.spans_field("The start and end of each piece.")
    label = serializers.CharField(help_text="A space parts two keys.")  # type: ignore[assignment]
    gloss = serializers.CharField()
    decision = serializers.CharField(help_text="How it was decided; blank if it is not.")
    corpus = serializers.CharField()
    document = serializers.CharField()
    sent_id = serializers.CharField()
    position = serializers.IntegerField(help_text="The sentence's, in its corpus.")


class ItemSerializer(GoldSerializer):
    id = serializers.IntegerField()
    status = serializers.CharField(help_text=", ".join(Item.Status.values))


def _lemma_payloads(campaign: Campaign, rows: Sequence[CampaignLemma]) -> list[payloads.Payload]:
    senses = payloads.sense_payloads(campaign, rows)
    return [
        payloads.lemma_payload(row) | {"lemma": row.lemma, "pos": row.pos, "senses": senses[row.pk]}
        for row in rows
    ]


def _gold_rows(campaign: Campaign, found: Sequence[Item]) -> list[payloads.Payload]:
    """With the columns of an exported table."""
    senses = payloads.sense_payloads(campaign, {item.lemma for item in found})
    others = payloads.expression_senses(campaign, (key for i in found for key in _answers(i)))

    def gloss(item: Item, key: str) -> str:
        known = others.get(key) or senses[item.lemma_id]
        return next((sense["gloss"] for sense in known if sense["key"] == key), "")

    def row(item: Item) -> payloads.Payload:
        gold, sentence = _gold(item), item.occurrence.sentence
        return {
            "occurrence": item.key,
            "text": sentence.text,
            **{name: getattr(gold, name) for name in ("lemma", "pos", "start", "end", "spans")},
            "label": joined_keys(gold.answers),
            "gloss": " | ".join(gloss(item, key) for key in _answers(item)),
            "decision": item.decision.kind if item.decision else "",
            "corpus": item.occurrence.corpus.name,
            "document": sentence.document,
            "sent_id": sentence.key,
            "position": sentence.position,
        }

    return list(map(row, found))


def _gold(item: Item) -> GoldItem:
    place, lemma = item.occurrence, item.lemma
    drawn = GoldItem(item.key, lemma.lemma, lemma.pos, place.start, place.end, pieces=place.spans)
    return as_read(drawn._replace(answers=tuple(_answers(item))))


def _answers(item: Item) -> list[str]:
    return list(item.decision.answers) if item.decision else []


def _visible(
    request: Request, name: str, serializer: type[GoldQuerySerializer]
) -> tuple[Campaign, ItemQuerySet, payloads.Payload]:
    member = member_of(request.user, name, Role.ADJUDICATOR)
    refuse_audit(member.campaign)
    query = read_query(request, serializer)
    asked = {field: query[field] for field in ("lemma", "status") if field in query}
    return member.campaign, visible_items(member).filter(**asked).only("pk"), query


def _in_full(page: Sequence[Item]) -> list[Item]:
    """Read apart, or the database may join every later item to its sentence before it sorts."""
    found = Item.objects.filter(pk__in=[item.pk for item in page]).order_by("pk")
    found = found.select_related("lemma", "decision", "occurrence__sentence", "occurrence__corpus")
    unread = "sentence__source", "sentence__metadata", "corpus__metadata_fields"
    return list(found.defer(*(f"occurrence__{name}" for name in unread)))


@extend_schema(
    operation_id="campaigns_lemmas_list",
    parameters=[PageQuerySerializer],
    responses=page_schema(EntrySensesSerializer),
)
@api_view(["GET"])
def lemmas(request: Request, name: str) -> Response:
    """The campaign's lemmas, with their senses as they now stand."""
    campaign = member_of(request.user, name, Role.MANAGER).campaign
    return paged(request, campaign.lemmas.filter(dropped=False), partial(_lemma_payloads, campaign))


@extend_schema(parameters=[ItemQuerySerializer], responses=page_schema(ItemSerializer))
@api_view(["GET"])
def items(request: Request, name: str) -> Response:
    """The items that the caller may see, decided or not."""
    campaign, found, query = _visible(request, name, ItemQuerySerializer)

    def rows(page: Sequence[Item]) -> list[payloads.Payload]:
        page = _in_full(page)
        pairs = zip(page, _gold_rows(campaign, page), strict=True)
        return [{"id": item.pk, "status": item.status, **row} for item, row in pairs]

    return paged(request, found, rows, query)


@extend_schema(parameters=[GoldQuerySerializer], responses=page_schema(GoldSerializer))
@api_view(["GET"])
def gold(request: Request, name: str) -> Response:
    """The rows that an export with no option would give. A page may hold fewer than `limit`."""
    campaign, found, query = _visible(request, name, GoldQuerySerializer)

    def rows(page: Sequence[Item]) -> list[payloads.Payload]:
        decided = (item for item in _in_full(page) if _answers(item))
        return _gold_rows(
            campaign, [i for i in decided if not {*_gold(i).answers} & {*SPECIAL_ANSWERS}]
        )

    return paged(request, found.filter(status=Item.Status.DECIDED), rows, query)


urlpatterns = [
    path("campaigns/<str:name>/lemmas/", lemmas, name="lemmas"),
    path("campaigns/<str:name>/items/", items, name="items"),
    path("campaigns/<str:name>/gold/", gold, name="gold"),
]
