"""Lines of a sorting, as the template of tickable lines takes them."""

from typing import Any

from django import template

from annotation.lab.sorting.board import Pile

register = template.Library()


@register.simple_tag(takes_context=True)
def rows_of(context: template.Context, pile: Pile) -> list[dict[str, Any]]:
    lines, ticked = context["board"].lines, set(context["ticked"])
    return [{"id": n, "line": lines[n].shown(), "ticked": str(n) in ticked} for n in pile.lines]
