from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.audits import TABLE_SUFFIXES, audit_report, write_judged_tags
from annotation.audits.document import band_name, html_report
from annotation.management.base import PolysemeCommand, Result, add_campaign_argument
from annotation.management.tables import aligned, estimate_text
from annotation.models import Campaign
from core.drafts import replacing
from core.errors import PolysemeError


class Command(PolysemeCommand):
    help = "Report the precision of an audit's tags, and its judges' agreement."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        add = parser.add_argument
        add("--report", type=Path, metavar="FILE.html", help="also write the report as a page")
        add("--tags", type=Path, metavar="FILE", help="also write the judged tags: .csv or .xlsx")

    def run(self, **options: Any) -> Result:
        campaign, page, table = (
            Campaign.named(options["campaign"]),
            options["report"],
            options["tags"],
        )
        if page and page.suffix.lower() != ".html":
            raise PolysemeError("The name given to --report must end in .html.")
        if table and table.suffix.lower() not in TABLE_SUFFIXES:
            raise PolysemeError("The name given to --tags must end in .csv or .xlsx.")
        report = audit_report(campaign, campaign.lemmas.all())
        if page:
            with replacing(page) as draft:
                draft.write_text(html_report(campaign, report), encoding="utf-8")
        if table:
            with replacing(table) as draft:
                write_judged_tags(campaign, campaign.lemmas.all(), draft)
        return report

    def describe(self, result: Result) -> str:
        rows = [("overall", result["overall"])]
        if result["unweighted"]:
            rows.append(("unweighted", result["unweighted"]))
        rows += [(f"confidence {band_name(band)}", band) for band in result["confidence"]]
        rows += result["lemmas"].items()
        table = [["", "settled", "correct", "left out", "precision [95% interval]"]]
        table += [[name, *_cells(figures)] for name, figures in rows]
        lines = [f"Tags model-labelled by {result['tagger']}.", "", *aligned(table), ""]
        for name in ("observed", "cohen_kappa"):
            statistic = result["agreement"][name]
            lines.append(f"Judges, {name}: {statistic['reason'] or estimate_text(statistic)}")
        if extremes := result["overall"]["unsettled_range"]:
            line = "Once all is settled, precision will be from {at_worst:.3f} to {at_best:.3f}."
            lines.append(line.format_map(extremes))
        return "\n".join([*lines, *result["caveats"]])


def _cells(figures: Result) -> list[str]:
    counts = (f"{figures[name]:,}" for name in ("items", "correct", "left_out"))
    return [*counts, figures["precision"]["reason"] or estimate_text(figures["precision"])]
