"""How pages print a statistic, and an estimate of time."""

from datetime import timedelta

from django import template
from django.utils.translation import ngettext

from annotation.reports import charts, wording

register = template.Library()
register.filter(wording.estimate)
register.filter(wording.decimal)
register.simple_tag(charts.interval_bar)


@register.filter
def working_time(time: timedelta) -> str:
    """In minutes or hours, since nobody works for 24 hours a day."""
    if time < timedelta(minutes=90):
        minutes = max(round(time / timedelta(minutes=1)), 1)
        return ngettext("%(count)d minute", "%(count)d minutes", minutes) % {"count": minutes}
    hours = round(time / timedelta(hours=1))
    return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}


@register.filter
def calendar_time(time: timedelta) -> str:
    if time < timedelta(days=2):
        return working_time(time)
    days = round(time / timedelta(days=1))
    return ngettext("%(count)d day", "%(count)d days", days) % {"count": days}
