"""How pages print a score: in percent, to the one decimal that papers give."""

from django import template
from django.utils.formats import get_format
from django.utils.html import format_html
from django.utils.safestring import SafeString

from annotation.agreement import Statistic

register = template.Library()


@register.filter
def points(share: float) -> str:
    return f"{100 * share:z.1f}".replace(".", get_format("DECIMAL_SEPARATOR")).replace("-", "−")


@register.filter
def scored(statistic: Statistic) -> SafeString:
    value, low, high = statistic["value"], statistic["low"], statistic["high"]
    if value is None or low is None or high is None:
        return format_html('<small class="reason">{}</small>', statistic["reason"])
    separator = ", " if get_format("DECIMAL_SEPARATOR") == "." else " ; "
    bounds = f"[{points(low)}{separator}{points(high)}]"
    return format_html("{} <small>{}</small>", points(value), bounds)
