"""Pages of French Wiktionary, in wikitext."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from core import limits
from core.errors import FileError
from core.files import peek, read_lines
from core.lemmas import base_lemma
from core.pos import universal_pos
from core.progress import Progress
from core.text import normalise_lemma
from core.translation import gettext as _
from senses.formats import markup
from senses.formats.drafts import Draft, marks_pronominal, number_senses, tidy
from senses.formats.headwords import entry_name, page_url
from senses.formats.records import EntryRecord
from senses.formats.selection import Selection
from senses.formats.targets import TargetFinder

EDITION = "fr"

_HEADING = re.compile(r"=+\s*\{\{([^{}]*)\}\}")
_ITEM = re.compile(r"(#+)([*:]*)(.*)", re.DOTALL)
_BOLD_HEADWORD = re.compile(r"'''([^{}\[\]]{1,200}?)'''")
_RELATIONS = {"synonymes": "synonyms", "syn": "synonyms", "hyperonymes": "hypernyms"}


@dataclass
class _Section:
    """A word in one language and part of speech, with the lines under its heading."""

    line: int
    language: str
    pos: str | None
    is_inflection: bool
    body: list[str] = field(default_factory=list)
    relations: dict[str, list[str]] = field(default_factory=dict)

    @property
    def form_line(self) -> str:
        return next((line for line in self.body if _BOLD_HEADWORD.match(line)), "")


def read_wikitext(
    path: Path, selection: Selection, notes: Counter[str], progress: Progress
) -> Iterator[EntryRecord]:
    """Read a saved page. It does not hold its title, so the headword in bold stands for it."""
    if len(peek(path, limits.WIKI_PAGE_BYTES + 1)) > limits.WIKI_PAGE_BYTES:
        cause = _("a wiki page may hold %(limit)d MB at most")
        raise FileError(path.name, cause % {"limit": limits.WIKI_PAGE_BYTES // limits.MEGABYTE})
    text = "\n".join(line for _number, line in read_lines(path, progress))
    bold = (_BOLD_HEADWORD.match(section.form_line) for section in _sections(text))
    title = next((match[1] for match in bold if match), path.name.partition(".")[0])
    for entry in page_entries(title, text, selection, notes):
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
        pronominal = lemma != normalise_lemma(title) or _is_only_pronominal(section.form_line)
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
            if current and parts[1:] and parts[1] in _RELATIONS:
                current.relations[_RELATIONS[parts[1]]] = lines
        elif len(parts) > 2 and parts[0] == "S":
            pos = "PROPN" if parts[1] == "nom propre" else universal_pos(parts[1].partition(" ")[0])
            current = _Section(number, parts[2], pos, "flexion" in parts, lines)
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
            draft = Draft(gloss if re.search(r"\w", gloss) else "", tags)
            (path[-1].children if path else top).append(draft)
            path.append(draft)
        elif item[2] == "*" and path:
            _add_example(path[:depth][-1], text, finder, notes)
    if len(top) == 1:
        for relation, lines in section.relations.items():
            getattr(top[0], relation).extend(re.findall(r"\[\[([^\[\]|#:]+)", "\n".join(lines)))
    return top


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
    draft.add_example(finder, text, bold, markup.plain(source), notes)


def _is_only_pronominal(form_line: str) -> bool:
    """`{{lien pronominal}}` only points to another page, and `{{t}} ou {{prnl}}` allows both."""
    names = set(re.findall(r"\{\{\s*([^|{}]+?)\s*[|}]", form_line[:1000])) - {"lien pronominal"}
    marked = "prnl" in names or marks_pronominal(names)
    return marked and not names & {"t", "i", "transitif", "intransitif"}
