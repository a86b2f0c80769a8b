"""Moving a campaign to another inventory, such as a newer dump of its dictionary."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from annotation.models import Campaign, CampaignLemma, Revision, SenseGroup
from annotation.revisions.drafting import as_json, new_keys
from annotation.revisions.expressions import link_expressions
from annotation.revisions.groups import GroupRecord, group_records, regrouped
from core.errors import PolysemeError
from core.lemmas import Word
from senses import editing
from senses.alignment import Match, Verdict, align_senses
from senses.editing import Senses
from senses.models import Inventory, tagsets_of
from senses.revising import read_senses

# What a manager may choose for an old sense, besides a new one's key. No key has a space.
KEEP = "keep it"
DROP = "drop it"


@dataclass(frozen=True)
class LemmaAlignment:
    lemma: CampaignLemma
    old: Senses
    new: Senses
    matches: list[Match]

    def proposal(self, match: Match) -> str:
        """A sense that is not found is kept if the campaign made it, or the lemma is gone too."""
        if match.new:
            return match.new.key
        return KEEP if not self.new or match.verdict == Verdict.OWN else DROP

    @property
    def unmatched(self) -> Senses:
        """The new senses that no old one seems to be."""
        matched = {match.new.key for match in self.matches if match.new}
        return [sense for sense in self.new if sense.key not in matched]

    @property
    def is_unchanged(self) -> bool:
        return not self.unmatched and all(
            match.verdict == Verdict.SAME and match.new and match.new.number == match.old.number
            for match in self.matches
        )


def align_campaign(campaign: Campaign, target: Inventory) -> list[LemmaAlignment]:
    if target.pk == campaign.inventory_id:
        raise PolysemeError(_("The campaign already uses this inventory."))
    # One lemma stands for all those of a tagset.
    lemmas = {lemma.listed_as: lemma for lemma in campaign.lemmas.all()}
    if unlike := {word.pos for word in lemmas} & (campaign.tagsets ^ tagsets_of(target.pk)):
        message = _("Only one of the two inventories has a tagset for %s. Start a new campaign.")
        raise PolysemeError(message % min(unlike))
    old, new = read_senses(campaign.inventory_id, lemmas), read_senses(target.pk, lemmas)
    if not any(new.values()):
        raise PolysemeError(_("“%s” has none of the campaign's lemmas.") % target.name)
    return [
        LemmaAlignment(
            lemma, old[word], new[word], list(map(_unless_own, align_senses(old[word], new[word])))
        )
        for word, lemma in lemmas.items()
    ]


def _unless_own(match: Match) -> Match:
    """A merged sense looks like each of its halves, and a part like its whole: it is neither."""
    copied = match.verdict == Verdict.SAME and match.new and match.new.key == match.old.key
    if editing.is_made_here(match.old.key) and not copied:
        return Match(match.old, None, Verdict.OWN)
    return match


def draft_move(
    campaign: Campaign,
    target: Inventory,
    choices: Mapping[str, str],
    alignments: Sequence[LemmaAlignment] = (),
) -> Revision:
    """`choices` gives, for old keys, a new key, KEEP or DROP. Only sure matches may go without."""
    successors: dict[str, str | None] = {}
    sources: dict[str, set[str]] = {}
    kept: list[dict[str, Any]] = []
    regroups: list[GroupRecord] = []
    groups = group_records(SenseGroup.objects.filter(lemma__campaign=campaign))
    words = {lemma.pk: lemma.listed_as for lemma in campaign.lemmas.all()}
    added = _added_examples(campaign)
    for alignment in alignments or align_campaign(campaign, target):
        word, chosen = alignment.lemma.listed_as, _choices_for(alignment, choices)
        copies = _kept_senses(alignment, target, [key for key in chosen if chosen[key] == KEEP])
        kept += _kept_record(alignment, list(copies.values()), chosen, added[word])
        chosen |= {key: sense.key for key, sense in copies.items()}
        links = _link_all(successors, sources, chosen, (*alignment.new, *copies.values()))
        # Lemma by lemma, since lemmas that share a key may group it differently.
        regroups += regrouped([g for g in groups if words[g["lemma_id"]] == word], links)
    move = Revision(
        campaign=campaign,
        number=campaign.senses_version + 1,
        kind=Revision.Kind.MOVE,
        successors=successors,
        predecessors={new: min(old) if len(old) == 1 else None for new, old in sources.items()},
        before={"inventory": campaign.inventory.name, "groups": groups},
        after={
            "inventory": target.name,
            "inventory_id": target.pk,
            "lemma_ids": list(words),
            "kept": kept,
            "groups": regroups,
        },
    )
    link_expressions(move, target)
    return move


def _link(successors: dict[str, str | None], old: str, new: str | None) -> None:
    if successors.setdefault(old, new) != new:
        message = _(
            "Several lemmas share the sense %s. Link it to one that they share, or drop it."
        )
        raise PolysemeError(message % old)


def _link_all(
    successors: dict[str, str | None],
    sources: dict[str, set[str]],
    chosen: Mapping[str, str],
    new_senses: Sequence[editing.ListedSense],
) -> list[tuple[str, str]]:
    """Note a lemma's choices in both directions, and return those that keep a sense."""
    for sense in new_senses:
        sources.setdefault(sense.key, set())
    for old, new in chosen.items():
        _link(successors, old, None if new == DROP else new)
    links = [(old, new) for old, new in chosen.items() if new != DROP]
    for old, new in links:
        sources[new].add(old)
    return links


def _choices_for(alignment: LemmaAlignment, choices: Mapping[str, str]) -> dict[str, str]:
    chosen = {}
    for match in alignment.matches:
        choice = choices.get(match.old.key) or (match.new.key if match.new and match.sure else "")
        if not choice:
            raise PolysemeError(
                _("Say what becomes of sense %(number)s of %(lemma)s.")
                % {"number": match.old.number, "lemma": alignment.lemma.list_name}
            )
        if choice not in (KEEP, DROP):
            editing.find(alignment.new, choice)
        chosen[match.old.key] = choice
    return chosen


def _kept_senses(
    alignment: LemmaAlignment, target: Inventory, keys: list[str]
) -> dict[str, editing.ListedSense]:
    """Old senses as they will stand at the end of the lemma's last entry, by their old keys."""
    if not alignment.new and not keys:
        raise PolysemeError(_("%s would be left with no sense. Keep one.") % alignment.lemma)
    if not keys:
        return {}
    entry = alignment.new[-1].entry if alignment.new else 0
    first = int(editing.next_number(alignment.new, entry))
    fresh = new_keys(alignment.lemma, alignment.new[-1:] or alignment.old, "r", target.pk)
    return {
        key: replace(
            editing.find(alignment.old, key),
            key=next(fresh),
            number=str(number),
            parent="",
            entry=entry,
        )
        for number, key in enumerate(keys, start=first)
    }


def _added_examples(campaign: Campaign) -> dict[Word, set[str]]:
    """By word, the texts of the examples that managers have written."""
    added: dict[Word, set[str]] = defaultdict(set)
    written = campaign.revisions.filter(kind__in=[Revision.Kind.ADD, Revision.Kind.REWORD])
    rows = written.values_list("lemma__lemma", "lemma__pos", "before", "after")
    for lemma, pos, *sides in rows.iterator():
        before, after = (
            {(s["key"], example["text"]) for s in side["senses"] for example in s["examples"]}
            for side in sides
        )
        added[campaign.listed_as(lemma, pos)] |= {text for _key, text in after - before}
    return added


def _kept_record(
    alignment: LemmaAlignment, copies: Senses, chosen: Mapping[str, str], added: Collection[str]
) -> list[dict[str, Any]]:
    """What the campaign's copy of the new inventory needs for the lemma, if anything.

    `senses` are added to it. `amended` are its own, with the managers' `examples` at their end.
    """
    amended: Senses = []
    texts: list[str] = []
    for new in alignment.new:
        known = {example.text for example in new.examples}
        inherited = (e for old in alignment.old if chosen[old.key] == new.key for e in old.examples)
        if more := {e.text: e for e in inherited if e.text in added and e.text not in known}:
            amended.append(replace(new, examples=(*new.examples, *more.values())))
            texts += more
    word = alignment.lemma.listed_as._asdict()
    record = {**word, "senses": as_json(copies), "amended": as_json(amended), "examples": texts}
    return [record] if copies or amended else []
