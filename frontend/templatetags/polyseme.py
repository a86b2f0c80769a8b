"""Tags and filters that several pages use."""

from datetime import datetime
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.rules.policies import may_start_campaigns
from core.spans import Spans
from frontend import manual, navigation

register = template.Library()


@register.simple_tag
def marked(text: str, start: int | None, end: int | None, pieces: Spans = ()) -> SafeString:
    """The text with its target in <mark> or, if it has `pieces`, each of them."""
    spans = pieces or (() if start is None or end is None else ((start, end),))
    ends = [0, *(span[1] for span in spans)]
    parts = ((text[done:a], text[a:b]) for done, (a, b) in zip(ends, spans, strict=False))
    return format_html("{}{}", format_html_join("", "{}<mark>{}</mark>", parts), text[ends[-1] :])


@register.simple_tag(takes_context=True)
def library_menu(context: template.Context) -> list[dict[str, Any]]:
    allowed = may_start_campaigns(context["request"].user)
    return [_entry(context, link) for link in navigation.LIBRARY if allowed]


@register.simple_tag(takes_context=True)
def campaign_menus(context: template.Context) -> dict[str, Any]:
    member = context["member"]

    def offered(links: list[navigation.Link]) -> list[dict[str, Any]]:
        return [
            _entry(context, link, member.campaign.name)
            for link in links
            if link.suits(member.campaign) and (link.role is None or member.acts_as(link.role))
        ]

    groups = ((title, offered(links)) for title, links in navigation.MANAGE.items())
    return {"work": offered(navigation.WORK), "manage": [group for group in groups if group[1]]}


@register.simple_tag(takes_context=True)
def manual_address(context: template.Context) -> str:
    match = context["request"].resolver_match
    return manual.address_for(match.url_name or "" if match else "")


def _entry(context: template.Context, link: navigation.Link, *arguments: str) -> dict[str, Any]:
    match = context["request"].resolver_match
    current = bool(match) and link.covers(match.url_name)
    return {"url": reverse(link.route, args=arguments), "title": link.title, "current": current}


@register.simple_tag(takes_context=True)
def worked_out_at(context: template.Context) -> datetime | None:
    """When a worker made the page's figures, if one did."""
    request = context.get("request")
    return request.META.get("polyseme.worked_out") if request else None
