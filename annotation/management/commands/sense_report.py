from argparse import ArgumentParser
from functools import partial
from typing import Any

from annotation.campaigns.lifecycle import refuse_audit
from annotation.lab.arguments.jobs import change_pipeline
from annotation.lab.computing import compute_lemmas
from annotation.lab.diagnosis import diagnose
from annotation.lab.report import LemmaReport
from annotation.management.base import (
    PolysemeCommand,
    Result,
    add_campaign_argument,
    comma_separated,
    progress_bar,
)
from annotation.models import Campaign, CampaignLemma
from annotation.suggestions import encoder_of
from core.errors import PolysemeError
from core.lemmas import lemma_key
from senses.lab import DECOMPOSITIONS, REMOVALS, Method

_PAIRS_DESCRIBED = 3
_SUSPECTS_DESCRIBED = 10


class Command(PolysemeCommand):
    help = "Find senses that are really one, senses that are missing, and gold that looks wrong."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_campaign_argument(parser)
        parser.add_argument("--lemmas", type=comma_separated, help="only these, as a,b")
        parser.add_argument(
            "--pipeline", help="a spaCy name or folder, which the campaign keeps, for arguments"
        )
        parser.add_argument(
            "--decomposition",
            choices=list(DECOMPOSITIONS),
            default=Method().decomposition,
            help="find pseudo-sense directions by PCA or by robust PCA",
        )
        parser.add_argument(
            "--removal",
            choices=REMOVALS,
            default=Method().removal,
            help="take them out by a projection or by a fitted map",
        )

    def run(self, **options: Any) -> Result:
        campaign = Campaign.named(options["campaign"])
        refuse_audit(campaign)
        lemmas = _chosen_lemmas(campaign, options["lemmas"])
        method = Method(options["decomposition"], options["removal"])
        if options["pipeline"] is not None:
            change_pipeline(campaign, options["pipeline"], actor=None)
        with progress_bar("Reading the sentences") as progress:
            compute_lemmas(campaign, lemmas, [method], progress)
        reports = {}
        for lemma in lemmas:
            report = LemmaReport(lemma, method)
            reports[lemma.name] = {"summary": " ".join(diagnose(report)), **report.as_json()}
        suspects = [
            {"lemma": name, **suspect} for name in reports for suspect in reports[name]["suspects"]
        ]
        return {
            "encoder": encoder_of(campaign),
            **method._asdict(),
            "lemmas": reports,
            "suspects": sorted(suspects, key=lambda suspect: -suspect["score"]),
        }

    def describe(self, result: Result) -> str:
        lines = []
        for name, report in result["lemmas"].items():
            lines.append(f"{name}: {report['summary']}")
            lines += [
                f"  likeness {pair['score']:.2f}  {' and '.join(pair['senses'])}"
                for pair in report["duplicates"][:_PAIRS_DESCRIBED]
            ]
            lines += [
                f"  commonest frame of {key}: {sense['frames'][0]['text']}"
                for key, sense in report["arguments"]["senses"].items()
            ]
        doubtful = [each for each in result["suspects"][:_SUSPECTS_DESCRIBED] if each["score"] > 0]
        lines += ["", "The most suspect gold:"] if doubtful else []
        lines += [
            f"  {each['occurrence']}  is {' + '.join(each['gold'])}, looks like {each['rival']}"
            for each in doubtful
        ]
        reasons = {report["arguments"]["reason"] for report in result["lemmas"].values()}
        lines += [f"Arguments, for some lemmas: {reason}" for reason in sorted(reasons - {None})]
        return "\n".join(lines)


def _chosen_lemmas(campaign: Campaign, names: list[str] | None) -> list[CampaignLemma]:
    lemmas = list(campaign.lemmas.all())
    if names is None:
        return lemmas
    key = partial(lemma_key, language=campaign.inventory.language)
    keys = {name: key(name) for name in names}
    named = {lemma: {key(lemma.name), key(lemma.lemma)} for lemma in lemmas}
    known = set().union(*named.values())
    if unknown := [name for name in keys if keys[name] not in known]:
        raise PolysemeError(f"{campaign.name} has no lemma named {', '.join(sorted(unknown))}.")
    return [lemma for lemma in lemmas if not named[lemma].isdisjoint(keys.values())]
