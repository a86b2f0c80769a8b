"""How the sense lab's pages name an answer, and print a share."""

from typing import Any

from django import template
from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from annotation.lab.arguments.attention.telling import findings

register = template.Library()
register.simple_tag(findings, name="attention_findings")


@register.inclusion_tag("frontend/lab/answer.html", takes_context=True)
def answer(context: template.Context, key: str, *, short: bool = False) -> dict[str, Any]:
    """The answer's symbol on the map, its number and, unless `short`, its gloss."""
    name, special = context["report"].name(key), key in SPECIAL_ANSWERS
    return {
        "symbol": context["drawing"].symbols.get(key),
        "number": "" if special else name.number,
        "gloss": "" if short and not special else name.gloss,
    }


@register.filter
def percentage(share: float) -> str:
    return _("%(share).0f%%") % {"share": 100 * share}
