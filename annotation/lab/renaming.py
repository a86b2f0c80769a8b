"""Stored findings in today's keys. After a move, the same key may name another sense."""

from collections import Counter
from collections.abc import Mapping

from annotation.models import CampaignLemma, LabResult
from annotation.rules.carrying.lineage import Lineage, revisions_of
from senses.lab import Findings


def findings_today(result: LabResult, lemma: CampaignLemma, *, stale: bool) -> Findings:
    """What was found of a sense follows it, and goes if it has been merged, split or retired."""
    findings: Findings = result.findings
    version = result.senses_version
    later = revisions_of(lemma).filter(number__gt=version or 0)
    if not stale or not later.exists():
        return findings
    if version is None:
        return _renamed(findings, {})
    keys = {*findings["senses"]}
    for doubt in findings["doubts"].values():
        keys.update(filter(None, (*doubt["senses"], doubt["rival"])))
    lineage = Lineage(later)
    heirs = {key: lineage.of_key(key, version) for key in keys}
    sources = Counter(heirs.values())
    return _renamed(findings, {old: new for old, new in heirs.items() if new and sources[new] == 1})


def _renamed(findings: Findings, keys: Mapping[str, str]) -> Findings:
    """Leave out what speaks of a sense that is not among the keys."""
    renamed = findings.copy()
    renamed["senses"] = {keys[k]: found for k, found in findings["senses"].items() if k in keys}
    renamed["pairs"] = [
        {**pair, "senses": [keys[key] for key in pair["senses"]]}
        for pair in findings["pairs"]
        if keys.keys() >= {*pair["senses"]}
    ]
    renamed["doubts"] = {
        point: {
            **doubt,
            "senses": [keys[key] for key in doubt["senses"]],
            "rival": doubt["rival"] and keys[doubt["rival"]],
        }
        for point, doubt in findings["doubts"].items()
        if keys.keys() >= {*doubt["senses"], doubt["rival"]} - {None}
    }
    return renamed
