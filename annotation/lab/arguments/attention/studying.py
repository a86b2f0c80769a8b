"""Running both studies, for a command or a step at a time for a worker."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.answers import SPECIAL_ANSWERS, expression_in
from annotation.jobs.running import progress_of
from annotation.lab.arguments.attention.heads import FEWEST, Sighting, compare_heads
from annotation.lab.arguments.attention.shares import (
    Example,
    attention_shares,
    example_of,
    forms_of,
)
from annotation.lab.arguments.parses import SENTENCES_A_STEP, parse_missing, parses_of
from annotation.models import Decision, Item, Job, Membership
from annotation.rules.policies import visible_items
from annotation.suggestions import encoder_of
from annotation.suggestions.vectors import VectorWriter
from core import limits
from core.progress import Progress
from corpora.arguments import governing_word, surface_dependents
from corpora.formats import Token
from corpora.models import Occurrence, Sentence
from senses.wsd import DEFAULT_READING, Target
from senses.wsd.small.folders import config_of
from senses.wsd.targets import word_part

if TYPE_CHECKING:
    from senses.wsd.heads import Heads

_SENTENCES_A_PASS = 64
_FEWEST_GOLD = 30

State = dict[str, Any]


class AttentionStudy:
    """Heads are studied on `occurrences`, and the classifier learns from the gold of `items`."""

    def __init__(
        self,
        occurrences: QuerySet[Occurrence],
        items: QuerySet[Item],
        encoder: str,
        pipeline: str,
        most_sentences: int = limits.ATTENTION_SENTENCES,
    ) -> None:
        self._occurrences, self._items = occurrences, items
        self._encoder, self._pipeline, self._most = encoder, pipeline, most_sentences

    def step(self, state: State, progress: Progress) -> dict[str, Any] | None:
        """Do a few seconds' work, which `state` remembers. Return the report once all is done."""
        if not state:
            self._start(state)
        if unparsed := state["unparsed"][:SENTENCES_A_STEP]:
            parse_missing(list(Sentence.objects.filter(pk__in=unparsed)), self._pipeline)
            del state["unparsed"][:SENTENCES_A_STEP]
        elif unread := state["unread"][:_SENTENCES_A_PASS]:
            state["sightings"] += self._sightings(unread)
            del state["unread"][:_SENTENCES_A_PASS]
        elif "heads" not in state:
            _heads_of.cache_clear()
            state["heads"] = self._heads([Sighting(*each) for each in state.pop("sightings")])
        elif classifier := self._classifier():
            return {"encoder": self._encoder, "heads": state["heads"], "classifier": classifier}
        progress(
            state["total"] - len(state["unparsed"]) - len(state["unread"]), state["total"] + 50
        )
        return None

    def _start(self, state: State) -> None:
        # A fingerprint is a hash, so these are a random sample, and always the same one.
        sentences = Sentence.objects.filter(pk__in=self._occurrences.values("sentence"))
        ids = sentences.order_by("fingerprint", "pk").values_list("pk", flat=True)
        unread = [] if config_of(self._encoder) else list(ids[: self._most])
        both = {*unread, *(item.occurrence.sentence_id for item in self._gold())}
        unparsed = sorted(both) if self._pipeline else []
        state.update(unparsed=unparsed, unread=unread, sightings=[], total=len(unparsed + unread))

    def _sightings(self, ids: list[int]) -> list[Sighting]:
        sentences = Sentence.objects.in_bulk(ids)
        parses = parses_of(sentences.values(), self._pipeline)
        # The words of a contraction share a span, and count as one.
        words = {
            Target(sentences[pk].text, token.start, token.end): None
            for pk, tokens in parses.items()
            for token in tokens
        }
        numbers = {word: number for number, word in enumerate(words)}
        favourites = _heads_of(self._encoder).favourites(list(words)) if words else {}
        sightings = []
        for occurrence in self._occurrences.filter(sentence__in=parses).order_by("pk"):
            tokens, text = parses[occurrence.sentence_id], sentences[occurrence.sentence_id].text
            places = [numbers[Target(text, token.start, token.end)] for token in tokens]
            word = governing_word(tokens, occurrence.start, occurrence.end)
            if word is not None and places[word] in favourites:
                looks = (favourites[places[word]] - places[word]).tolist()
                sightings.append(Sighting(_dependents(tokens, word, places), looks))
        return sightings

    def _heads(self, sightings: list[Sighting]) -> dict[str, Any]:
        rows, reason = compare_heads(sightings), None
        if config_of(self._encoder):
            reason = _("This encoder has no attention heads to study.")
        elif not rows:
            message = _("The study of heads needs %(count)d parsed targets with the same relation.")
            reason = message % {"count": FEWEST}
        return {"items": len(sightings), "relations": rows, "reason": reason}

    def _gold(self) -> list[Item]:
        """The first items of the first lemmas that have two senses among them."""
        decided = self._items.filter(decision__isnull=False).order_by("rank")
        decided = decided.exclude(decision__kind=Decision.Kind.AUTOMATIC)
        by_lemma: dict[int, dict[int, str]] = defaultdict(dict)
        for pk, lemma, answers in decided.values_list(
            "pk", "lemma", "decision__answers"
        ).iterator():
            if _is_sense(answers) and len(by_lemma[lemma]) < limits.EVALUATED_ITEMS_A_LEMMA:
                by_lemma[lemma][pk] = answers[0]
        ids = [pk for own in by_lemma.values() if len({*own.values()}) > 1 for pk in own]
        chosen = Item.objects.filter(pk__in=ids[: limits.ATTENTION_ITEMS]).order_by("pk")
        return list(chosen.select_related("occurrence__sentence", "decision"))

    def _examples(self) -> list[Example]:
        gold = self._gold()
        parses = parses_of([item.occurrence.sentence for item in gold], self._pipeline)
        return [
            example_of(item.lemma_id, item.decision.answers[0], tokens, (found.start, found.end))
            for item in gold
            if item.decision and (tokens := parses.get((found := item.occurrence).sentence_id))
        ]

    def _classifier(self) -> dict[str, Any] | None:
        """None while there are words left to encode."""
        examples = self._examples()
        if len(examples) < _FEWEST_GOLD:
            message = _(
                "The attention classifier needs %(count)d parsed items with gold, "
                "of lemmas that have two senses or more in it."
            )
            return {"reason": message % {"count": _FEWEST_GOLD}}
        writer = VectorWriter(self._encoder, DEFAULT_READING, self._pipeline)
        # Each word is read alone: in its sentence, its vector would tell of the others too.
        words = [Target(form, 0, len(form)) for form in forms_of(examples)]
        if missing := writer.missing(words):
            writer.add(missing[: 20 * writer.step])
            return None
        vectors = writer.vectors(words)
        embeddings = {word.text: word_part(vectors[word]) for word in words}
        return attention_shares(examples, embeddings) | {"reason": None}


def study_of(items: QuerySet[Item], encoder: str, pipeline: str, **options: int) -> AttentionStudy:
    occurrences = Occurrence.objects.filter(pk__in=items.values("occurrence"))
    return AttentionStudy(occurrences, items, encoder, pipeline, **options)


def run_study(job: Job) -> dict[str, Any] | None:
    member = Membership.objects.get(pk=job.parameters["member"])
    items, campaign = visible_items(member).regular().kept(), member.campaign
    # The sightings of two models must not mix.
    model = job.state.setdefault("model", [encoder_of(campaign), campaign.pipeline])
    return study_of(items, *model).step(job.state.setdefault("study", {}), progress_of(job))


def _is_sense(answers: Sequence[str]) -> bool:
    return bool(answers) and answers[0] not in SPECIAL_ANSWERS and not expression_in(answers[0])


def _dependents(tokens: Sequence[Token], word: int, places: list[int]) -> dict[str, list[int]]:
    return {
        relation: [places[child] - places[word] for child in children]
        for relation, children in surface_dependents(tokens, word).items()
    }


@lru_cache(maxsize=1)
def _heads_of(encoder: str) -> "Heads":
    from senses.wsd.heads import Heads  # transformers takes seconds to import.

    return Heads(encoder)
