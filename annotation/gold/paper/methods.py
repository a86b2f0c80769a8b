"""The methods paragraph. Each language has its own template, since their grammars differ."""

import re
from collections.abc import Iterable
from typing import Any

from babel.lists import format_list

from annotation.exports import Source
from annotation.gold.paper.facts import Facts
from annotation.gold.paper.references import WORKS, paper_of
from annotation.gold.paper.rendering import render
from annotation.reports.notations import latex_text
from core.text import printable

# A template writes `{{ cite.KEY }}`, and parts a list with `{{ next }}` between `{{ open }}` and
# `{{ close }}`. The marks are unprintable, so users' text cannot hold them.
_CITATION = re.compile(" ?\ue000(\\w+)\ue001")
_LIST = re.compile("\ue002(.*?)\ue003")
_MARKS = {"open": "\ue002", "close": "\ue003", "next": "\ue004"}


class Paragraph:
    """The language must be the active one, which shapes the numbers."""

    def __init__(self, facts: Facts, language: str) -> None:
        text = render(f"methods.{language}.txt", _context(facts))
        text = _LIST.sub(lambda found: _listed(found[1], language), re.sub("[ \n]+", " ", text))
        self._text = re.sub(" +", " ", text).strip()
        self.cited = set(_CITATION.findall(text))

    def plain(self) -> str:
        return _CITATION.sub(lambda found: f" ({WORKS[found[1]].label})", self._text) + "\n"

    def latex(self) -> str:
        return _CITATION.sub(r"~\\cite{\1}", latex_text(self._text)) + "\n"


def _listed(parts: str, language: str) -> str:
    kept = [part.strip() for part in parts.split(_MARKS["next"]) if part.strip()]
    return format_list(kept, locale={"en": "en_GB"}.get(language, language))


def _context(facts: Facts) -> dict[str, Any]:
    dataset, protocol = facts.dataset, facts.dataset.protocol
    corpora = [(each, facts.corpora[each.name]) for each in dataset.corpora]
    return _MARKS | {
        "cite": {key: _citation(key) for key in WORKS},
        "facts": facts,
        "protocol": protocol,
        "release": printable(dataset.release),
        "inventory": _source(dataset.inventory),
        "corpora": [_source(each) | {"count": count} for each, count in corpora if count],
        "draw": _common_rule(protocol["draws"]),
        "sampled": facts.gold.items + facts.left_out.total(),
        "overlaps": sorted(facts.overlaps.items(), reverse=True),
        "made_here": protocol["labels"] - protocol["imported"],
        "modes": facts.modes,
        "decided": dict(facts.decisions),
        "unused": facts.left_out.total(),
        "left_out": dict(facts.left_out),
        "agreement": facts.agreement,
        "anchoring": facts.anchoring,
    }


def _citation(key: str) -> str:
    return f"\ue000{key}\ue001" if key else ""


def _source(source: Source) -> dict[str, Any]:
    return {"name": printable(source.name), "cite": _citation(paper_of(source))}


def _common_rule(draws: Iterable[dict[str, Any]]) -> dict[str, Any] | None:
    """How occurrences were taken, if one sentence is true of all the draws."""
    rules = [
        {
            "by_text": draw.get("order") == "text",
            "per_lemma": draw["per_lemma"],
            "strata": printable(draw.get("strata") or ""),
            "drop_repeats": draw["drop_repeats"],
            "drop_examples": bool(draw.get("drop_examples")),
        }
        for draw in draws
    ]
    return rules[0] if rules and all(rule == rules[0] for rule in rules) else None
