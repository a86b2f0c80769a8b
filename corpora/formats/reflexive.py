"""Find a verb's reflexive pronoun in text that has no parse."""

import re
from dataclasses import replace

from core.languages import takes_french_rules
from core.pos import VERB
from corpora.formats.records import OccurrenceRecord

_LOOK_BACK = 60
_PRONOUN_THEN_VERB = re.compile(
    r"""
    \b(?:
        (se\b|s['’])
        | je\ (?:ne\ )?(me\b|m['’])
        | tu\ (?:ne\ )?(te\b|t['’])
        | nous\ (?:ne\ )?(nous\b)
        | vous\ (?:ne\ )?(vous\b)
    )\s*
    (?:(?:le|la|les|en|y)\s+|l['’]\s*)?
    (?:  # a compound tense: "ne s'est-il pas déjà prononcé"
        (?:suis|es|est|sommes|êtes|sont|être|ét(?:ai[st]|aient|ant|ions|iez)|ser(?:a|ont|ai\w*)
            |soi(?:t|ent)|fut|furent)
        (?:-[\w-]+)?\s+
        (?:(?:pas|plus|jamais|déjà|alors|aussi|ainsi|donc|bien|ensuite|encore|toujours|\w+ment)\s+)*
    )?$
    """,
    re.IGNORECASE | re.VERBOSE,
)


def reflexive_before(text: str, start: int, pos: str) -> tuple[int, int] | None:
    """Return the span of the French reflexive pronoun that leads to the word at `start`."""
    if pos != VERB:
        return None
    match = _PRONOUN_THEN_VERB.search(text, max(0, start - _LOOK_BACK), start)
    return match.span(match.lastindex) if match and match.lastindex else None


def with_reflexive(target: OccurrenceRecord, text: str, language: str) -> OccurrenceRecord:
    """Give the target its reflexive pronoun, if the text may be French and has one."""
    span = takes_french_rules(language) and reflexive_before(text, target.start, target.pos)
    return replace(target, reflexive=span, assumes_french=not language) if span else target
