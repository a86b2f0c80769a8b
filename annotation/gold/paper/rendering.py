"""The kit's templates, which are plain text, and how they print numbers in the active language."""

from pathlib import Path
from typing import Any

from django import template
from django.utils.formats import number_format

from annotation.reports import wording

register = template.Library()
register.filter(wording.decimal)
register.filter(wording.bounds)


@register.filter
def count(number: int) -> str:
    return number_format(number, force_grouping=True)


@register.filter
def hundredths(share: float) -> str:
    """A share as a percentage, or a difference in points, with no sign for the unit."""
    return number_format(f"{100 * share:z.1f}").replace("-", "−")


@register.filter
def braced(latex: str) -> str:
    return f"{{{latex}}}"


def render(name: str, context: dict[str, Any]) -> str:
    engine = template.Engine([str(Path(__file__).with_name("templates"))], builtins=[__name__])
    return engine.get_template(name).render(template.Context(context, autoescape=False))
