"""Making a corpus and an audit out of a tagger's output."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS
from annotation.campaigns.items import add_items
from annotation.campaigns.lifecycle import check_rules
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import LemmaDraw, Pick
from annotation.importing import check_names, staging_together
from annotation.importing.senses import SenseIndex
from annotation.models import Audit, Campaign, Role
from annotation.rules.event_log import log_event
from core import limits
from core.bulk import batched
from core.errors import PolysemeError
from core.files import plain_suffix
from core.lemmas import Word
from core.progress import Progress, ignore_progress
from core.staging import staging
from corpora.formats import SentenceRecord
from corpora.formats.tags import TaggedSentence, TagRecord, read_tags
from corpora.importing import write_sentences
from corpora.models import Corpus
from senses.models import Inventory

_LARGEST_NUMBER = 2**31 - 1


@dataclass(frozen=True)
class Plan:
    """Whose tags they are, and how many to draw: in all, of each lemma, or with neither, all."""

    tagger: str
    sample: int | None = None
    per_lemma: int | None = None
    seed: int = 0

    def check(self) -> None:
        sizes = [size for size in (self.sample, self.per_lemma) if size is not None]
        if len(sizes) > 1:
            raise PolysemeError(_("Give a number of tags in all or for each lemma, not both."))
        if not all(1 <= size <= _LARGEST_NUMBER for size in sizes):
            raise PolysemeError(_("A sample has from 1 to %d tags.") % _LARGEST_NUMBER)
        if not 0 <= self.seed <= _LARGEST_NUMBER:
            raise PolysemeError(_("The seed must be from 0 to %d.") % _LARGEST_NUMBER)
        if not (0 < len(self.tagger) <= limits.KEY_CHARACTERS and self.tagger.isprintable()):
            raise PolysemeError(
                _("A tagger's name has 1 to %d characters.") % limits.KEY_CHARACTERS
            )


class _Tag(NamedTuple):
    """`place` is the sentence's position, and the target's start and token."""

    place: tuple[int, int, int | None]
    word: Word
    record: TagRecord
    particle: str = ""


def tag_files(paths: Sequence[Path]) -> tuple[Path, Path | None]:
    """Return the file of sentences and, if that is XML, the key file that came with it."""
    data = [path for path in paths if plain_suffix(path) == ".xml"]
    if len(paths) == 1:
        return paths[0], None
    if len(paths) == 2 and len(data) == 1:
        return data[0], next(path for path in paths if path not in data)
    raise PolysemeError(_("Give one table, one CoNLL-U file, or one XML file with its key file."))


def create_audit(
    name: str,
    paths: Sequence[Path],
    inventory: Inventory,
    plan: Plan,
    *,
    overlap: int = 2,
    manager: User | None = None,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Save the sentences as a corpus and the sample of their tags as a campaign, or nothing."""
    plan.check()
    campaign = _new_campaign(check_names(name, inventory), inventory, overlap)
    notes: Counter[str] = Counter()
    tagged = read_tags(*tag_files(paths), notes=notes, progress=progress)
    with staging_together(campaign.name) as staged:
        corpus = staged.enter_context(staging(Corpus(name=campaign.name)))
        found: list[_Tag] = []
        write_sentences(corpus, _noting_tags(tagged, found))
        tags = _of_inventory(found, inventory, notes)
        staged.enter_context(staging(campaign)).corpora.add(corpus)
        items = _fill(campaign, corpus, tags, plan, progress)
        log_event(campaign, manager, "campaign_created", items=items)
        if manager:
            add_member(campaign, manager, Role.MANAGER, actor=manager)
    return {**creation_report(campaign), "notes": dict(notes)}


def creation_report(campaign: Campaign) -> dict[str, Any]:
    return {
        "name": campaign.name,
        "tags": campaign.audit.tags,
        "items": campaign.items.count(),
        "lemmas": campaign.lemmas.count(),
    }


def _new_campaign(name: str, inventory: Inventory, overlap: int) -> Campaign:
    campaign = Campaign(
        name=name,
        inventory=inventory,
        is_audit=True,
        overlap=overlap,
        suggestions=Campaign.Suggestions.OFF,
        control_share=0,
        guidelines=_(
            "A model gave each marked word a sense. Answer **correct** if that sense fits, even "
            "where another would be more precise, and **incorrect** otherwise."
        ),
    )
    check_rules(campaign)
    return campaign


def _noting_tags(tagged: Iterable[TaggedSentence], found: list[_Tag]) -> Iterator[SentenceRecord]:
    for position, (sentence, tags) in enumerate(tagged):
        found += (
            _Tag(
                (position, target.start, target.token),
                Word(target.lemma, target.pos),
                record,
                target.particle,
            )
            for target, record in tags
        )
        yield sentence


def _of_inventory(found: list[_Tag], inventory: Inventory, notes: Counter[str]) -> list[_Tag]:
    """An unknown key of a known lemma is refused: leaving it out would flatter the tagger."""
    if not found:
        raise PolysemeError(_("No word has a tag. In CoNLL-U, write it as Sense=KEY under MISC."))
    senses = SenseIndex(inventory, (tag.word.lemma for tag in found))
    kept = []
    for place, written, record, particle in found:
        word = senses.word(written, particle)
        if record.sense.upper() in SPECIAL_ANSWERS:
            notes[_("Tags left out because they say OTHER_POS or MISSING_SENSE")] += 1
        elif word not in senses:
            notes[_("Tags left out because the inventory lacks their lemma")] += 1
        else:
            key = senses.meaning(word, record.sense, record.file, record.line, written.lemma).answer
            kept.append(_Tag(place, word, record._replace(sense=key)))
    if not kept:
        message = _("No tag names a sense of %(inventory)s. Is it the tagger's own inventory?")
        raise PolysemeError(message % {"inventory": inventory})
    return kept


def _fill(
    campaign: Campaign, corpus: Corpus, tags: list[_Tag], plan: Plan, progress: Progress
) -> int:
    drawn = _draw(tags, plan)
    picks = _picks(corpus, [tag for of_word in drawn.values() for tag in of_word])
    draws = [LemmaDraw(*word, [picks[tag] for tag in drawn[word]]) for word in sorted(drawn)]
    add_items(campaign, draws, plan.seed, progress)
    counts = Counter(tag.word for tag in tags)
    by_lemma = {row.name: counts[Word(row.lemma, row.pos)] for row in campaign.lemmas.all()}
    Audit.objects.create(campaign=campaign, tags=len(tags), tags_by_lemma=by_lemma, **asdict(plan))
    return len(picks)


def _draw(tags: list[_Tag], plan: Plan) -> dict[Word, list[_Tag]]:
    """Each lemma's tags in a random order, which so tells nothing of their confidence."""
    shuffled = random.Random(plan.seed).sample(tags, len(tags))
    drawn: dict[Word, list[_Tag]] = defaultdict(list)
    for tag in shuffled[: plan.sample]:
        drawn[tag.word].append(tag)
    return {word: of_word[: plan.per_lemma] for word, of_word in drawn.items()}


def _picks(corpus: Corpus, tags: list[_Tag]) -> dict[_Tag, Pick]:
    picks = {}
    for batch in batched(tags):
        rows = corpus.occurrences.filter(sentence__position__in={tag.place[0] for tag in batch})
        columns = rows.values_list("sentence__position", "start", "token", "pk", "key")
        stored = {row[:3]: row[3:] for row in columns}
        for tag in batch:
            pk, key = stored[tag.place]
            picks[tag] = Pick(pk, corpus.pk, key, 0, tag.record.sense, tag.record.confidence)
    return picks
