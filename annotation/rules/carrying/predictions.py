"""What a system's answers mean under another version of the senses, later or earlier."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from annotation.models import Campaign, Revision
from annotation.rules.carrying.lineage import Lineage
from core.lemmas import Word


class Meanings:
    """Reads answers in the keys of `version`: today's, or those of a release."""

    def __init__(self, campaign_id: int, version: int) -> None:
        self._version = version
        self._campaign_id = campaign_id
        self._known: dict[tuple[int, str, int], str | None] = {}

    def of(self, lemma_id: int, answers: Sequence[str], given_at: int) -> tuple[str, ...] | None:
        """None if one of the answers has no meaning there, as after the split of its sense."""
        if given_at == self._version:
            return tuple(answers)
        keys = []
        for answer in answers:
            if (asked := (lemma_id, answer, given_at)) not in self._known:
                self._known[asked] = self._key(*asked)
            keys.append(self._known[asked])
        return None if None in keys else tuple(dict.fromkeys(filter(None, keys)))

    @cached_property
    def _words(self) -> dict[int | None, Word]:
        campaign = Campaign._base_manager.get(pk=self._campaign_id)
        rows = campaign.lemmas.values_list("pk", "lemma", "pos")
        return {pk: campaign.listed_as(lemma, pos) for pk, lemma, pos in rows}

    @cached_property
    def _by_word(self) -> dict[Word | None, list[Revision]]:
        by_word = defaultdict(list)
        for revision in Revision.objects.filter(campaign=self._campaign_id).defer(
            "before", "after"
        ):
            by_word[self._words.get(revision.lemma_id)].append(revision)
        return by_word

    def _key(self, lemma_id: int, answer: str, given_at: int) -> str | None:
        first, last = sorted((given_at, self._version))
        concerning = (*self._by_word[self._words[lemma_id]], *self._by_word[None])
        between = sorted(
            (r for r in concerning if first < r.number <= last), key=attrgetter("number")
        )
        if given_at < self._version:
            return Lineage(between).of_key(answer, given_at)
        # A revision that was made and undone in between lost nothing.
        undone = {r.undoes_id for r in between} & {r.pk for r in between}
        key: str | None = answer
        for revision in reversed(between):
            if not undone & {revision.pk, revision.undoes_id}:
                key = revision.predecessors.get(key, key)
        return key
