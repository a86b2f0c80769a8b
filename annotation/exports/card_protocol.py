"""The section of the dataset card that says how the items were drawn and labelled."""

from collections.abc import Iterator, Mapping
from typing import Any

from annotation.exports.markdown import escape, table

_SUGGESTIONS = {
    "off": "Annotators were shown no suggestion.",
    "shown": "A model's ranking of the senses was set to show from the start, never pre-selected.",
    "after": "A model's ranking of the senses was set to show after the annotator's first choice.",
}
_METHOD = (
    "In Polyseme, annotators cannot see each other's labels. They choose a sense, OTHER\\_POS or "
    "MISSING\\_SENSE. Labels that agree become gold, and an adjudicator decides the rest."
)
_DROPPED = " This draw was then dropped, but for what a later one took again."
_COUNTS = {
    "annotators": "Annotators",
    "labels": "Labels",
    "imported": "… imported from a file",
    "simulated": "… by simulated annotators",
    "with_suggestion": "… made with a suggestion in view",
}


def protocol_section(facts: Mapping[str, Any]) -> Iterator[str]:
    yield "## Protocol"
    if facts.get("draws"):
        yield "The items were drawn as follows."
        yield "\n".join(f"- {escape(_draw(draw))}" for draw in facts["draws"])
    if not facts.get("labels"):
        yield "Nobody labelled these items in this campaign."
        return
    yield from _rules_by_item(facts["rules_by_item"]) if "rules_by_item" in facts else _rules(facts)
    yield table(("Work", "Count"), [(title, facts[name]) for name, title in _COUNTS.items()])
    if facts["guidelines"]:
        yield "The annotators' guidelines:"
        yield "\n".join(f"    {line}".rstrip() for line in facts["guidelines"].splitlines())


def _rules(facts: Mapping[str, Any]) -> Iterator[str]:
    overlap = f"The overlap, or number of labels an item, was {facts['overlap']}"
    if facts["overlap_share"] < 1:
        by_text = any(draw.get("order") == "text" for draw in facts["draws"])
        drawn = "passages" if by_text else "items"
        overlap += f" on a random {facts['overlap_share']:.0%} of the {drawn}, and 1 on the rest"
    yield f"{overlap}. {_METHOD}"
    control = f" A random {facts['control_share']:.0%} of items were controls, shown without it."
    has_control = facts["suggestions"] != "off" and facts["control_share"]
    yield _SUGGESTIONS[facts["suggestions"]] + (control if has_control else "")


def _rules_by_item(groups: list[list[Any]]) -> Iterator[str]:
    yield _METHOD
    yield (
        "The rules were changed during the campaign, for the items that had no label yet. "
        "Controls were drawn at random, and shown without a suggestion."
    )
    yield table(
        ("Labels an item", "Suggestions", "Labelled items", "… of which controls"),
        [(overlap, _SUGGESTIONS[mode], *counts) for overlap, mode, *counts in groups],
    )


def _draw(draw: Mapping[str, Any]) -> str:
    sample = _running_text(draw) if draw.get("order") == "text" else _sample(draw)
    dropped = _DROPPED if draw.get("dropped") else ""
    return f"{draw['items']:,} from {', then '.join(draw['corpora'])}: {sample}{dropped}"


def _running_text(draw: Mapping[str, Any]) -> str:
    lemmas = "the listed lemmas" if draw["lemmas"] else "the inventory's lemmas"
    parts = f" ({', '.join(draw['pos'])})" if draw["pos"] else ""
    return (
        f"every occurrence of {lemmas}{parts}, dealt by passage and labelled in reading order. "
        "A word with one sense took it with no label, unless an annotator objected: such gold is "
        "marked automatic, and is in no figure of agreement."
    )


def _sample(draw: Mapping[str, Any]) -> str:
    most = draw["per_lemma"]
    amount = f"up to {most:,} random occurrences" if most else "every occurrence"
    lemmas = "each listed lemma" if draw["lemmas"] else "each lemma"
    conditions = [f"{_band(draw['min_senses'], draw['max_senses'])} senses"]
    if draw["min_frequency"] or draw["max_frequency"]:
        conditions.append(f"{_band(draw['min_frequency'], draw['max_frequency'])} occurrences")
    repeats = "left out" if draw["drop_repeats"] else "kept"
    repeats += "; the inventory's examples left out" if draw.get("drop_examples") else ""
    strata = f"; {draw['shares']} strata by {draw['strata']}" if draw.get("strata") else ""
    return (
        f"{amount} of {lemmas} with "
        f"{' and '.join(conditions)}{strata}; repeated sentences {repeats}; seed {draw['seed']}."
    )


def _band(low: int | None, high: int | None) -> str:
    return f"{low or 1:,} or more" if high is None else f"{low or 1:,} to {high:,}"
