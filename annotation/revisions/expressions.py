"""What revisions do to the senses of expressions that annotators may have chosen round a target.

They go by what could have been chosen, so that nothing here tells of a label.
"""

from collections.abc import Iterable, Iterator

from django.db.models import F, Q, Value
from django.db.models.functions import Substr

from annotation.answers import ExtentAnswer
from annotation.models import Campaign, CampaignLemma, Revision
from annotation.rules.extents import may_stand_for
from core.bulk import batched
from core.lemmas import Word
from corpora.expressions import has_several_words, parts_of
from senses.alignment import align_senses
from senses.editing import Senses
from senses.models import Entry, Inventory
from senses.revising import read_senses

_SEVERAL = Q(lemma__contains=" ") | Q(lemma__contains="_")


def link_expressions(move: Revision, target: Inventory) -> None:
    """Add sure matches to the draft. An answer whose sense has none will be asked for again."""
    campaign = move.campaign
    words = _reachable(campaign, target)
    old, new = read_senses(campaign.inventory_id, words), read_senses(target.pk, words)
    for word in words:
        links = _sure_links(old[word], new[word])
        back = {key: former for former, key in links.items()}
        _note(move.successors, word, {sense.key: links.get(sense.key) for sense in old[word]})
        _note(move.predecessors, word, {sense.key: back.get(sense.key) for sense in new[word]})


def host_lemmas(lemma: CampaignLemma) -> list[int]:
    """The ids of the campaign's lemmas whose items may have been read as this one."""
    campaign = lemma.campaign
    if has_several_words(lemma.lemma):
        targets: Iterable[tuple[int, str, str]] = _targets(campaign)
    else:
        targets = campaign.lemmas.filter(_SEVERAL).values_list("pk", "lemma", Value(""))
    return list({pk for pk, own, form in targets if may_stand_for(lemma.lemma, own, form)})


def _targets(campaign: Campaign) -> Iterator[tuple[int, str, str]]:
    start, end = F("occurrence__start"), F("occurrence__end")
    form = Substr("occurrence__sentence__text", start + 1, end - start)
    return campaign.items.values_list("lemma", "lemma__lemma", form).distinct().iterator()


def _reachable(campaign: Campaign, target: Inventory) -> set[Word]:
    """All that `may_stand_for` a target, less the lemmas for which the manager chooses."""
    own = set(map(Word._make, campaign.lemmas.values_list("lemma", "pos")))
    parts = {part for lemma, _pos in own if has_several_words(lemma) for part in parts_of(lemma)}
    either = Entry.objects.of(campaign.inventory_id) | Entry.objects.of(target.pk)
    entries = either.values_list("lemma", "pos")
    alone = {Word(*row) for batch in batched(parts) for row in entries.filter(lemma__in=batch)}
    several = set(map(Word._make, entries.filter(_SEVERAL).iterator())) - own
    targets = _targets(campaign) if several else ()
    words = {word for _pk, lemma, form in targets for word in (*parts_of(lemma), *parts_of(form))}
    return (alone - own) | {each for each in several if not words.isdisjoint(parts_of(each.lemma))}


def _sure_links(old: Senses, new: Senses) -> dict[str, str]:
    if [sense.gloss for sense in old] == [sense.gloss for sense in new]:
        return {one.key: other.key for one, other in zip(old, new, strict=True)}
    matches = align_senses(old, new) if old and new else []
    return {match.old.key: match.new.key for match in matches if match.new and match.sure}


def _note(fates: dict[str, str | None], word: Word, links: dict[str, str | None]) -> None:
    """Only where the bare key, which a lemma of the campaign may share, would lead elsewhere."""
    for key, fate in links.items():
        if fates.get(key, key) != fate:
            fates[ExtentAnswer(*word, (), key).answer] = fate
