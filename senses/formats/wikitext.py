"""Pages of French Wiktionary, in wikitext."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from core import limits
from core.errors import FileError
from core.files import peek, read_lines
from core.lemmas import base_lemma
from core.progress import Progress
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats import markup
from senses.formats.drafts import Draft, number_senses, only_pronominal, tidy
from senses.formats.headwords import entry_name, page_url, read_heading
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

EDITION = "fr"

_HEADING = re.compile(r"=+\s*\{\{([^{}]*)\}\}")
_ITEM = re.compile(r"(#+)([*:]*)(.*)", re.DOTALL)
_BOLD_HEADWORD = re.compile(r"(se |s’|\{\{se\b[^{}]*\}\} ?)?'''([^{}\[\]]{1,200}?)'''")
_RELATIONS = {
    **dict.fromkeys(("synonymes", "syn", "quasi-synonymes", "quasi-syn", "q-syn"), "synonyms"),
    **dict.fromkeys(("hyperonymes", "hyper"), "hypernyms"),
}
# `(2)` or `(sens 2)` after a word or a title, and `{{(|title|2}}` at the top of a box.
_SENSE_NUMBER = re.compile(r"\((?:'')?(?:sens ?)?(\d{1,3})(?:'')?\)|\{\{\(\|[^|]*\|(\d{1,3})\}\}")


@dataclass
class _Section:
    """A word in one language and part of speech, with the lines under its heading."""

    line: int
    language: str
    pos: str | None
    says_pronominal: bool
    is_inflection: bool
    body: list[str] = field(default_factory=list)
    relations: list[tuple[str, list[str]]] = field(default_factory=list)

    @property
    def form_line(self) -> str:
        return next((line for line in self.body if _BOLD_HEADWORD.match(line)), "")

    @property
    def is_pronominal(self) -> bool:
        """Its heading says so, or the line of its headword does."""
        line = self.form_line
        if not _is_tame(line) or not (bold := _BOLD_HEADWORD.match(line)):
            return self.says_pronominal
        has_pronoun = bool(bold[1]) or self.has_pronoun(bold[2])
        return self.says_pronominal or has_pronoun or only_pronominal(markup.tags_among(line))

    def has_pronoun(self, headword: str) -> bool:
        return base_lemma(headword, self.pos or "", self.language) != normalise_lemma(headword)


def read_wikitext(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Read a saved page. It does not hold its title, so the headword in bold stands for it."""
    if len(peek(path, limits.WIKI_PAGE_BYTES + 1)) > limits.WIKI_PAGE_BYTES:
        cause = _("a wiki page may hold %(limit)d MB at most")
        raise FileError(path.name, cause % {"limit": limits.WIKI_PAGE_BYTES // limits.MEGABYTE})
    text = "\n".join(line for _number, line in read_lines(path, progress)).replace("\r", "\n")
    bold = (_BOLD_HEADWORD.match(section.form_line) for section in _sections(text))
    title = next((match[2] for match in bold if match), path.name.partition(".")[0])
    for entry in page_entries(html.unescape(title), text, selection, notes):
        yield replace(entry, file=path.name)


def page_entries(
    title: str, text: str, selection: Selection, notes: Counter[str]
) -> Iterator[EntryRecord]:
    """Yield a page's entries in the selected language, which is French unless another is named."""
    selection = replace(selection, language=selection.language or EDITION)
    title = tidy(title)
    ranks: Counter[str] = Counter()
    for section in _sections(text):
        if not selection.admits(title, section.pos, section.language, notes) or not section.pos:
            continue
        if section.is_inflection:
            notes[_("inflected forms")] += 1
            continue
        name = entry_name(EDITION, title, section.pos)
        ranks[name] += 1
        lemma = base_lemma(title, section.pos, section.language)
        drafts = _outline(section, TargetFinder(lemma, section.language), notes)
        pronominal = section.has_pronoun(title) or section.is_pronominal
        if senses := number_senses(drafts, f"{name}__{ranks[name]}", pronominal=pronominal):
            url = page_url(EDITION, title)
            yield EntryRecord(
                lemma, section.pos, senses, title, section.language, url, line=section.line
            )
        else:
            notes[_("entries without a definition")] += 1


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    current: _Section | None = None
    lines: list[str] = []
    for number, line in _logical_lines(text):
        if not line.startswith("=="):
            lines.append(line)
            continue
        heading = _HEADING.match(line)
        parts = (
            [part.strip() for part in heading[1].split("|") if "=" not in part] if heading else []
        )
        lines = []
        if line.startswith("===="):
            if current and parts[1:] and parts[1].lower() in _RELATIONS:
                current.relations.append((_RELATIONS[parts[1].lower()], lines))
        elif len(parts) > 2 and parts[0] == "S":
            current = _Section(number, parts[2], *read_heading(parts[1]), "flexion" in parts, lines)
            sections.append(current)
        else:
            current = None
    return sections


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Join the lines of a template that spans several, and drop comments."""
    text = re.sub(r"(?s)<!--.*?(-->|\Z)", "", text)
    start, pending, depth = 1, [""], 0
    for number, line in enumerate(text.split("\n"), start=1):
        if depth <= 0 or line.startswith(("#", "==")):
            yield start, "\n".join(pending)
            start, pending, depth = number, [], 0
        pending.append(line)
        depth += line.count("{{") - line.count("}}")
    yield start, "\n".join(pending)


def _outline(section: _Section, finder: TargetFinder, notes: Counter[str]) -> list[Draft]:
    top: list[Draft] = []
    path: list[Draft] = []
    for item in filter(None, map(_ITEM.match, section.body)):
        depth, text = min(len(item[1]), limits.SENSE_DEPTH), item[3]
        if not _is_tame(text):
            notes[_("lines too long or too deeply nested to read")] += 1
            text = ""
        if not item[2]:
            tags, gloss = markup.split_tags(text)
            del path[depth - 1 :]
            draft = Draft(gloss, tags)
            (path[-1].children if path else top).append(draft)
            path.append(draft)
        elif item[2] == "*" and path:
            _add_example(path[:depth][-1], text, finder, notes)
    if undefined := _count_undefined(top):
        notes[_("senses without a definition")] += undefined
    for relation, lines in section.relations:
        for number, words in _related_words(lines, default=1 if len(top) == 1 else 0):
            if 0 < number <= len(top):
                getattr(top[number - 1], relation).extend(words)
    return top


def _count_undefined(level: list[Draft]) -> int:
    return sum(_count_undefined(one.children) if one.children else not one.gloss for one in level)


def _related_words(lines: list[str], default: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the words of each line, with the number of the sense that it or its title names."""
    under_title = default
    for line in filter(_is_tame, filter(None, lines)):
        named = _SENSE_NUMBER.search(line)
        number = int(named[1] or named[2]) if named else 0
        if line.startswith("*"):
            yield number or under_title, markup.linked_words(line)
        else:
            under_title = number or default


def _is_tame(text: str) -> bool:
    """The parser backtracks over brackets that are never closed."""
    brackets = text.count("{{") + text.count("[[") + text.count("<")
    return len(text) <= limits.SENTENCE_CHARACTERS and brackets <= limits.WIKI_LINE_BRACKETS


def _add_example(draft: Draft, wikitext: str, finder: TargetFinder, notes: Counter[str]) -> None:
    nodes = markup.parse(wikitext)
    templates = {markup.template_name(node): node for node in nodes}
    source = markup.argument(templates["source"], "1") if "source" in templates else []
    if "exemple" in templates:
        nodes = markup.argument(templates["exemple"], "1")
        source = markup.argument(templates["exemple"], "source") or source
    text, bold = markup.with_bold(nodes)
    # A dash may have led to the source.
    text = text.rstrip("—– ") if source else text
    draft.add_example(finder, text, bold, markup.plain(source), notes)
