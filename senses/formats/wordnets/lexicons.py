"""Making one wordnet's entries out of the lexicons that WN-LMF files hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from core.errors import FileError
from core.languages import language_code
from core.progress import Progress
from core.translation import gettext as _
from senses.formats.records import Credit, EntryRecord
from senses.formats.selection import Selection
from senses.formats.wordnets.lmf import Entry, Lexicon, Sense, Synset
from senses.formats.wordnets.synsets import Meaning, Wordnet

# Other wordnets are built on the English one, and many leave definitions and relations to it.
_PIVOT = "en"
_PARTS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV", "c": "CCONJ", "p": "ADP"}
_SENSE_KEY = re.compile(r"([^%\s]+)%[1-5]:\d\d:\d\d:\S*")
# Open English WordNet spells `run%2:38:00::` as `oewn-run__2.38.00..`.
_KEY_IN_ID = re.compile(r"__([1-5])\.(\d\d)\.(\d\d)\.(.*)\.(\d\d|)$")
_QUOTED = re.compile(r'"([^"]*)"(?:\s*-+\s*(.*))?')
_CREATIVE_COMMONS = re.compile(r"https?://creativecommons\.org/licenses/([a-z-]+)/(\d\.\d)\S*")


class Shelf:
    """Keeps, of the lexicons that pass, the first of each language that is of use."""

    def __init__(self, selection: Selection, notes: Counter[str]) -> None:
        self._selection, self._notes = selection, notes
        self._wanted = language_code(selection.language)
        self._kept: dict[str, list[Lexicon]] = defaultdict(list)
        self._passed: list[Lexicon] = []

    @property
    def is_used(self) -> bool:
        return bool(self._passed)

    def open(self, lexicon: Lexicon) -> bool:
        """Tell whether the lexicon is to be read."""
        self._passed.append(lexicon)
        self._the_language()
        language = _language(lexicon)
        is_second = any(not other.is_extension for other in self._kept[language])
        is_useful = not self._wanted or language in (self._wanted, _PIVOT, "")
        if is_useful and (lexicon.is_extension or not is_second):
            self._kept[language].append(lexicon)
            return True
        return False

    def entries(self, progress: Progress) -> Iterator[EntryRecord]:
        language = self._the_language()
        own = _joined(self._kept[language] or self._kept[""])
        pivot = _joined(self._kept[_PIVOT] if language != _PIVOT else [])
        network = _Network(own, _Network(pivot, None) if pivot else None)
        used = [*own, *pivot] if network.borrows else own
        for lexicon in self._passed:
            if lexicon not in used and not lexicon.is_extension:
                name = f"{lexicon.title}, {lexicon.about.get('language', '?')}"
                self._notes[_("another wordnet: %(name)s") % {"name": name}] += 1
        if not own:
            return
        wordnet = Wordnet(language, _credit(used, by_frequency=network.has_sense_keys), self._notes)
        words = network.words(self._notes)
        for done, ((headword, pos), entries) in enumerate(words.items()):
            if done % 500 == 0:
                progress(done, len(words))
            if self._selection.admits(headword, pos, "", self._notes) and pos:
                yield from _entry(wordnet, network, (headword, pos), entries)

    def _the_language(self) -> str:
        """The one that was asked for, or else the only one with words."""
        if self._wanted:
            return self._wanted
        filled = {code: each for code, kept in self._kept.items() for each in kept if each.entries}
        if len(filled) > 1:
            first, second = list(filled)[:2]
            cause = _("it mixes languages (%(first)s, %(second)s); choose the one to import")
            names = {"first": first, "second": second}
            raise FileError(filled[second].file, cause % names, filled[second].line)
        return next(iter(filled), "")


class _Network:
    """The words and synsets of a lexicon and its extensions. `pivot` lends what they lack."""

    def __init__(self, lexicons: Sequence[Lexicon], pivot: "_Network | None") -> None:
        self._pivot = pivot
        self._entries: dict[str, Entry] = lexicons[0].entries if lexicons else {}
        self._synsets: dict[str, Synset] = lexicons[0].synsets if lexicons else {}
        for extension in lexicons[1:]:
            self._extend(extension)

    @cached_property
    def borrows(self) -> bool:
        lacking = (s for s in self._synsets.values() if not s.definition or not s.hypernyms)
        return any(map(self._twin, lacking))

    @cached_property
    def has_sense_keys(self) -> bool:
        """Wordnets with Princeton's keys have its order too."""
        entries = self._entries.values()
        return any(_sense_key(entry, sense) for entry in entries for sense in entry.senses)

    def words(self, notes: Counter[str]) -> dict[tuple[str, str | None], list[Entry]]:
        """The entries by headword and part of speech, which `Earth` and `earth` may share."""
        words = defaultdict(list)
        for entry in self._entries.values():
            if entry.written:
                words[_headword(entry), _PARTS.get(entry.pos)].append(entry)
            elif entry.senses:
                notes[_("senses that extend a wordnet which was not given")] += len(entry.senses)
        return words

    def meaning(self, entry: Entry, sense: Sense) -> Meaning | None:
        if (synset := self._synsets.get(sense.synset)) is None:
            return None
        twin = self._twin(synset)
        texts = (*sense.examples, *synset.examples)
        return Meaning(
            _sense_key(entry, sense) or sense.id,
            sense.synset,
            synset.definition or (twin.definition if twin else ""),
            self._members(sense.synset),
            [word for above in synset.hypernyms for word in self._members(above)]
            or self._lent_hypernyms(twin),
            [
                (q[1], q[2] or "") if (q := _QUOTED.fullmatch(text)) else (text, "")
                for text in texts
            ],
            (("ili", synset.ili),) if _is_linked(synset) else (),
        )

    def _extend(self, extension: Lexicon) -> None:
        for identity, entry in extension.entries.items():
            if (known := self._entries.setdefault(identity, entry)) is not entry:
                known.senses += entry.senses
                known.forms += entry.forms
        for identity, synset in extension.synsets.items():
            if (base := self._synsets.setdefault(identity, synset)) is not synset:
                base.definition = base.definition or synset.definition
                base.hypernyms += synset.hypernyms
                base.examples += synset.examples

    def _members(self, synset_id: str) -> list[str]:
        return self._words_by_synset.get(synset_id, [])

    def _twin(self, synset: Synset) -> Synset | None:
        if self._pivot and (identity := self._pivot._by_ili.get(synset.ili)):
            return self._pivot._synsets[identity]
        return None

    def _lent_hypernyms(self, twin: Synset | None) -> list[str]:
        """In this wordnet's language, where it has words for them."""
        words: list[str] = []
        for above in twin.hypernyms if twin else ():
            assert self._pivot
            ili = self._pivot._synsets.get(above, Synset()).ili
            words += self._members(self._by_ili.get(ili, "")) or self._pivot._members(above)
        return words

    @cached_property
    def _by_ili(self) -> dict[str, str]:
        return {each.ili: identity for identity, each in self._synsets.items() if _is_linked(each)}

    @cached_property
    def _words_by_synset(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for identity, entry in self._entries.items():
            for sense in entry.senses if entry.written else ():
                found[sense.synset].append((sense.id, identity, entry.written))
        return {
            identity: _in_order(members, self._synsets[identity].members)
            for identity, members in found.items()
            if identity in self._synsets
        }


def _entry(
    wordnet: Wordnet, network: _Network, word: tuple[str, str], entries: list[Entry]
) -> Iterator[EntryRecord]:
    ranked = [
        (sense.rank or place, entry, sense)
        for entry in entries
        for place, sense in enumerate(entry.senses, start=1)
    ]
    if any(sense.rank for _rank, _entry, sense in ranked):
        ranked.sort(key=lambda row: row[0])
    else:
        # `Best`, a name, stands before `best` in the file, and is the rarer.
        ranked.sort(key=lambda row: row[1].written != word[0])
    meanings: dict[str, Meaning] = {}
    for _rank, entry, sense in ranked:
        if meaning := network.meaning(entry, sense):
            meanings.setdefault(meaning.synset, meaning)
        else:
            wordnet.left_out[_("senses whose synset is not in the files")] += 1
    if meanings:
        forms = [form for entry in entries for form in entry.forms]
        yield wordnet.entry(word, [*meanings.values()], forms, (entries[0].file, entries[0].line))


def _joined(lexicons: list[Lexicon]) -> list[Lexicon]:
    """The lexicon, then the extensions that are its own or theirs; or extensions alone."""
    joined = [each for each in lexicons if not each.is_extension]
    if not joined:
        return lexicons
    for base in joined:
        joined += [e for e in lexicons if e.extends == base.about.get("id") and e not in joined]
    return joined


def _in_order(members: list[tuple[str, str, str]], listed: str) -> list[str]:
    """Each member is a sense's id, its entry's id and a word. `listed` has either kind of id."""
    places = {identity: place for place, identity in enumerate(listed.split())}
    members.sort(key=lambda member: places.get(member[0], places.get(member[1], len(places))))
    return [word for _sense, _entry, word in members]


def _headword(entry: Entry) -> str:
    """What the wordnet is looked up by. Princeton's keys make that the lower case."""
    is_keyed = any(_sense_key(entry, sense) for sense in entry.senses)
    return (entry.index or (entry.written.lower() if is_keyed else entry.written)).replace("_", " ")


def _sense_key(entry: Entry, sense: Sense) -> str:
    if _SENSE_KEY.fullmatch(sense.identifier):
        return sense.identifier
    if parts := _KEY_IN_ID.search(sense.id):
        rest = ":".join(parts.groups()).replace("-sp-", "_")
        return f"{entry.written.lower().replace(' ', '_')}%{rest}"
    return ""


def _is_linked(synset: Synset) -> bool:
    # `in` only proposes a new concept to the interlingual index.
    return synset.ili not in ("", "in")


def _language(lexicon: Lexicon) -> str:
    return language_code(lexicon.about.get("language", ""))


def _credit(lexicons: Sequence[Lexicon], *, by_frequency: bool) -> Credit:
    licences = (_licence(each.about.get("license", "")) for each in lexicons)
    notices = (
        "\n".join(filter(None, [each.title, *map(each.about.get, ("url", "license", "citation"))]))
        for each in lexicons
    )
    return Credit(
        "; ".join(each.title for each in lexicons),
        "; ".join(dict.fromkeys(filter(None, licences))),
        lexicons[0].about.get("url", ""),
        "\n\n".join(notices),
        by_frequency,
    )


def _licence(stated: str) -> str:
    known = _CREATIVE_COMMONS.fullmatch(stated)
    return f"CC {known[1].upper()} {known[2]}" if known else stated
