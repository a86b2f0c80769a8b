"""One lemma's argument structure, for the sense lab. The caller has checked who may see it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from annotation.lab.arguments.embeddings import embed_heads
from annotation.lab.arguments.frames import typical_frames, typical_slots
from annotation.lab.arguments.parses import arguments_of, parse_missing
from annotation.lab.arguments.study import Sample, lemma_tests
from annotation.lab.arguments.vectors import Structure
from annotation.lab.material import Material, Specimen
from annotation.models import ArgumentResult
from annotation.suggestions import encoder_of
from annotation.suggestions.vectors import VectorWriter
from core import limits
from core.errors import PolysemeError
from core.text import digest
from corpora.models import Occurrence


class Attestation(NamedTuple):
    sense: str
    structure: Structure
    specimen: Specimen


class LemmaArguments:
    """Frames and heads are read from today's answers; the tests are those last computed."""

    def __init__(self, material: Material) -> None:
        self._material, self._lemma = material, material.lemma
        self._pipeline = self._lemma.campaign.pipeline

    def compute(self, writer: VectorWriter) -> None:
        """Parse what has no parse, and store the tests. Only workers and commands call this."""
        error, tests = "", None
        try:
            if self._pipeline:
                sentences = [occurrence.sentence for _specimen, occurrence in self._answered]
                parse_missing(sentences, self._pipeline)
        except PolysemeError as refusal:
            # The rest of the lab needs no parse, and goes on.
            error = str(refusal)
        if len(self._by_sense) > 1:
            words = embed_heads([each.structure for each in self.attested], writer)
            tests = lemma_tests(Sample.of([each[:2] for each in self.attested], words))
        stored = {"pipeline": self._pipeline, "error": error, "state": self._state, "tests": tests}
        ArgumentResult.objects.update_or_create(lemma=self._lemma, defaults=stored)

    @cached_property
    def attested(self) -> list[Attestation]:
        found = arguments_of([occurrence for _s, occurrence in self._answered], self._pipeline)
        return [
            Attestation(specimen.answers[0], found[occurrence.pk], specimen)
            for specimen, occurrence in self._answered
            if occurrence.pk in found
        ]

    @property
    def unparsed(self) -> int:
        return len(self._answered) - len(self.attested)

    @property
    def tests(self) -> dict[str, Any] | None:
        return self._result.tests if self._result and self._result.state == self._state else None

    @property
    def due(self) -> bool:
        """Whether computing would add anything."""
        can_parse = bool(self._pipeline and self.unparsed)
        return can_parse or (len(self._by_sense) > 1 and not self.tests)

    @property
    def reason(self) -> str | None:
        """Why some or all of it is absent."""
        if not self._answered:
            return _("No item has a sense yet.")
        if self.unparsed and not self._pipeline:
            return _("Some sentences came with no parse, and the campaign names no spaCy pipeline.")
        result = self._result
        if self.unparsed and result and result.error and result.pipeline == self._pipeline:
            return result.error
        if self.unparsed:
            return _("Some sentences have yet to be parsed.")
        if self.due:
            return _("The tests of whether arguments tell the senses apart have yet to be run.")
        return None if self.tests else _("The tests need items of two senses or more.")

    @cached_property
    def senses(self) -> list[tuple[str, dict[str, Any]]]:
        """Each sense's key, its frames, with a specimen as `example`, and its slots."""
        return [(key, self._describe(attested)) for key, attested in self._by_sense.items()]

    def as_json(self) -> dict[str, Any]:
        senses = {
            key: sense | {"frames": [_frame_json(frame) for frame in sense["frames"]]}
            for key, sense in self.senses
        }
        return {
            "items": len(self.attested),
            "left_out": len(self._material.items) - len(self.attested),
            "reason": self.reason,
            "senses": senses,
            "tests": self.tests,
        }

    def _describe(self, attested: Sequence[Attestation]) -> dict[str, Any]:
        structures = [each.structure for each in attested]
        frames = [
            frame | {"example": attested[frame["example"]].specimen}
            for frame in typical_frames(self._lemma.lemma, structures)
        ]
        return {"items": len(attested), "frames": frames, "slots": typical_slots(structures)}

    @cached_property
    def _by_sense(self) -> dict[str, list[Attestation]]:
        """In the dictionary's order."""
        groups = defaultdict(list)
        for each in self.attested:
            groups[each.sense].append(each)
        return {key: groups[key] for key in self._material.senses if key in groups}

    @cached_property
    def _answered(self) -> list[tuple[Specimen, Occurrence]]:
        """The first items that have a sense, which are a random sample of them."""
        senses = self._material.senses
        with_sense = [s for s in self._material.items if s.answers and s.answers[0] in senses]
        specimens = {s.item: s for s in with_sense[: limits.ARGUMENTS_A_LEMMA] if s.item}
        items = self._lemma.items.filter(pk__in=specimens).select_related("occurrence__sentence")
        return [(specimens[item.pk], item.occurrence) for item in items.order_by("rank")]

    @cached_property
    def _state(self) -> int:
        slots = [(u.sense, [(a.function, a.head) for a in u.structure]) for u in self.attested]
        return digest(repr((encoder_of(self._lemma.campaign), slots)))

    @cached_property
    def _result(self) -> ArgumentResult | None:
        return ArgumentResult.objects.filter(lemma=self._lemma).first()


def _frame_json(frame: dict[str, Any]) -> dict[str, Any]:
    return frame | {"example": frame["example"].occurrence}
