"""An audit's report in words, and as one HTML page that needs no other file."""

from typing import Any

from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.models import Campaign
from annotation.reports.charts import interval_bar
from annotation.reports.wording import TITLES, decimal, estimate


def band_name(band: dict[str, Any]) -> str:
    if band["at_least"] is None:
        return _("not given")
    edges = {"low": decimal(band["at_least"]), "high": decimal(band["below"])}
    return _("%(low)s to %(high)s") % edges


def report_context(report: dict[str, Any]) -> dict[str, Any]:
    """What annotation/audit_figures.html shows, on the site and in the download alike."""
    overall, unweighted = report["overall"], report["unweighted"]

    def row(name: str, figures: dict[str, Any]) -> dict[str, Any]:
        precision = figures["precision"]
        bar = interval_bar(precision, 0, overall["precision"]["value"])
        return {**figures, "name": name, "estimate": estimate(precision), "bar": bar}

    extremes = overall["unsettled_range"] or {}
    return {
        "report": report,
        "precision": estimate(overall["precision"]),
        "unweighted": unweighted and estimate(unweighted["precision"]),
        "extremes": {name: decimal(value) for name, value in extremes.items()},
        "bands": [row(band_name(band), band) for band in report["confidence"]],
        "lemmas": [row(*lemma) for lemma in sorted(report["lemmas"].items(), key=_worst_first)],
        "agreement": [(title, estimate(report["agreement"][n])) for n, title in TITLES.items()],
    }


def html_report(campaign: Campaign, report: dict[str, Any]) -> str:
    context = {**report_context(report), "campaign": campaign, "now": timezone.now()}
    return render_to_string("annotation/audit_report.html", context)


def _worst_first(lemma: tuple[str, dict[str, Any]]) -> float:
    """By the upper bound, so that one wrong tag does not outrank a lemma that is surely bad."""
    high = lemma[1]["precision"]["high"]
    return 2 if high is None else float(high)
