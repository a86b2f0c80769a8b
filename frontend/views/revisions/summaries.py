"""A revision as people read it: what changes in the senses, and what that does to the labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _

from annotation.models import Revision
from annotation.revisions.applying import costs_of
from senses.alignment import gloss_changes

_FIGURES = {
    "labels_carried": _("Labels carried over"),
    "labels_restored": _("Labels restored"),
    "labels_withdrawn": _("Labels to give again"),
    "items_returned": _("Items that return"),
    "automatic_ended": _("Words that had one sense, and now need labels"),
    "decisions_carried": _("Decisions carried over"),
    "decisions_withdrawn": _("Decisions to take again"),
    "items_given": _("Items that get this sense as gold"),
    "items_referred": _("Items left to an adjudicator, as you labelled them"),
    "items_unfinished": _("Items that still wait for labels"),
    "items_taken_back": _("Items that become as they were"),
    "disputes_ended": _("Disputes ended"),
    "disputes_begun": _("New disputes"),
}


@dataclass(frozen=True)
class SenseChange:
    """A sense on either side of a revision, as recorded there. One side may lack it."""

    old: dict[str, Any] | None
    new: dict[str, Any] | None
    # Those of the old side that neither it nor a new sense has afterwards.
    lost_examples: list[dict[str, Any]]

    @property
    def gloss(self) -> list[tuple[str, str]]:
        return gloss_changes(*(side["gloss"] if side else "" for side in (self.old, self.new)))


def sense_changes(revision: Revision) -> list[SenseChange]:
    """The senses that go, then those that come or differ."""
    old, new = (
        {sense["key"]: sense for sense in side.get("senses", ())}
        for side in (revision.before, revision.after)
    )
    keys = [key for key in old if key not in new] + list(new)
    passed_on = [example for key in new if key not in old for example in new[key]["examples"]]

    def lost(key: str) -> list[dict[str, Any]]:
        kept = new[key]["examples"] if key in new else passed_on
        return [example for example in old.get(key, {}).get("examples", ()) if example not in kept]

    return [SenseChange(old.get(k), new.get(k), lost(k)) for k in keys if old.get(k) != new.get(k)]


def group_summaries(revision: Revision) -> list[tuple[str, str]] | None:
    """Each group's gloss and sense numbers after a revision of one lemma, if it changes them."""
    if not revision.lemma_id or revision.before["groups"] == revision.after["groups"]:
        return None
    return [
        (
            group["gloss"],
            ", ".join(s["number"] for s in revision.after["senses"] if s["key"] in group["senses"]),
        )
        for group in revision.after["groups"]
    ]


def link_counts(revision: Revision) -> dict[str, int]:
    """How many old senses a move links to a new one, keeps and retires."""
    kept = sum(len(lemma["senses"]) for lemma in revision.after.get("kept", ()))
    retired = list(revision.successors.values()).count(None)
    return {"linked": len(revision.successors) - kept - retired, "kept": kept, "retired": retired}


def costs(effect: Mapping[str, int] | None) -> list[tuple[Any, int]]:
    if effect is None:
        return []
    return [(title, effect.get(name, 0)) for name, title in costs_of(_FIGURES).items()]


def summary(revision: Revision, effect: Mapping[str, int] | None) -> dict[str, Any]:
    """`effect` is None for someone who may not see it."""
    counts = effect or {}
    return {
        "revision": revision,
        "changes": sense_changes(revision),
        "groups": group_summaries(revision),
        "links": link_counts(revision) if revision.kind == Revision.Kind.MOVE else None,
        "hidden": effect is None,
        "figures": [(title, counts[name]) for name, title in _FIGURES.items() if name in counts],
        "stranded": counts.get("items_stranded"),
    }
