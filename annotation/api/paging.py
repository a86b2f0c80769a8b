"""Lists, a page at a time. A cursor is a row's id, so rows that come or go skip no other."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from annotation.api.fields import StrictSerializer
from annotation.api.payloads import Payload
from core import limits

MAX_ID = 2**31 - 1


class PageQuerySerializer(StrictSerializer):
    limit = serializers.IntegerField(min_value=1, max_value=limits.PAGE_ROWS, default=100)
    cursor = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, default=0, help_text="As given in `next`."
    )


def read_query(
    request: Request, serializer: type[serializers.Serializer] = PageQuerySerializer
) -> Payload:
    return dict(serializer().run_validation(request.query_params))


def paged(
    request: Request,
    rows: QuerySet,
    payloads: Callable[[Sequence[Any]], Any],
    query: Payload | None = None,
) -> Response:
    """Answer with `{next, results}`. A view whose query has more fields passes it in."""
    query = query or read_query(request)
    found = list(rows.filter(pk__gt=query["cursor"]).order_by("pk")[: query["limit"] + 1])
    page, following = found[: query["limit"]], None
    if len(found) > len(page):
        following = replace_query_param(request.build_absolute_uri(), "cursor", page[-1].pk)
    return Response({"next": following, "results": payloads(page)})


@cache
def page_schema(row: type[serializers.Serializer]) -> serializers.Serializer:
    fields = {"next": serializers.URLField(allow_null=True), "results": row(many=True)}
    return inline_serializer(row.__name__.replace("Serializer", "Page"), fields)
