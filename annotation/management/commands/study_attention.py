from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from annotation.campaigns.lifecycle import refuse_audit
from annotation.lab.arguments.attention.telling import findings
from annotation.management.base import PolysemeCommand, Result, progress_bar
from annotation.models import Campaign, Item
from annotation.suggestions import encoder_of
from core import limits
from core.errors import PolysemeError
from core.pos import VERB
from corpora.models import Corpus


class Command(PolysemeCommand):
    help = "Measure how much attention goes to arguments, in a small classifier and in an encoder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, source = parser.add_argument, parser.add_mutually_exclusive_group(required=True)
        source.add_argument("campaign", nargs="?", help="the campaign's name")
        source.add_argument("--corpus", metavar="NAME", help="study the heads alone, on its verbs")
        add("--encoder", help="a hub name or a folder (default: the campaign's)")
        add("--pipeline", help="a spaCy name or folder (default: the campaign's)")
        add("--sentences", type=int, default=limits.ATTENTION_SENTENCES, help="read by the heads")

    def run(self, **options: Any) -> Result:
        encoder, pipeline, most = options["encoder"], options["pipeline"], options["sentences"]
        if most < 1:
            raise PolysemeError("--sentences is 1 or more.")
        from annotation.lab.arguments.attention import studying  # Imports torch.

        if options["corpus"]:
            verbs = Corpus.named(options["corpus"]).occurrences.filter(
                pos=VERB, pieces__isnull=True
            )
            model = encoder or settings.DEFAULT_ENCODER, pipeline or ""
            study = studying.AttentionStudy(verbs, Item.objects.none(), *model, most)
        else:
            campaign = Campaign.named(options["campaign"])
            refuse_audit(campaign)
            model = encoder or encoder_of(campaign), pipeline or campaign.pipeline
            items = Item.objects.regular().kept().filter(campaign=campaign)
            study = studying.study_of(items, *model, most_sentences=most)
        state: dict[str, Any] = {}
        with progress_bar("Studying") as progress:
            while (report := study.step(state, progress)) is None:
                pass
        return report

    def describe(self, result: Result) -> str:
        lines = [finding.sentence for finding in findings(result).values()]
        return "\n".join([*lines, *map(_row, result["heads"]["relations"])])


def _row(row: dict[str, Any]) -> str:
    line = (
        "  {relation:6} {items:5} items  head {head:5} {head_accuracy[value]:6.1%}"
        "  position {position:+d} {position_accuracy[value]:6.1%}"
    )
    elsewhere = "  the head, if elsewhere {accuracy_elsewhere[value]:6.1%}"
    return (line + elsewhere * bool(row["accuracy_elsewhere"])).format(**row)
