"""WN-LMF 1.0 to 1.4, the Global Wordnet Association's XML, reduced to what an inventory keeps.

The `wn` library reads it too, but only from a plain file that has its DOCTYPE, all at once, and
with entities expanded.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from core import limits
from core.translation import gettext as _
from core.xml_files import XmlParser

_HYPERNYMS = ("hypernym", "instance_hypernym")
_Attributes = dict[str, str]


@dataclass(slots=True)
class Sense:
    id: str
    synset: str
    identifier: str
    # Its place among the senses of all the entries that share an `index`, if the file says.
    rank: int | None
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Entry:
    """One that an extension only adds to has no form."""

    file: str
    line: int
    index: str
    written: str = ""
    pos: str = ""
    forms: list[str] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)


@dataclass(slots=True)
class Synset:
    ili: str = ""
    # The ids of senses or of entries, in order.
    members: str = ""
    definition: str = ""
    hypernyms: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Lexicon:
    about: _Attributes
    is_extension: bool
    file: str
    line: int
    extends: str = ""
    entries: dict[str, Entry] = field(default_factory=dict)
    synsets: dict[str, Synset] = field(default_factory=dict)

    @property
    def title(self) -> str:
        name = self.about.get("label") or self.about.get("id", "")
        return f"{name} {self.about.get('version', '')}".strip()


class LmfParser(XmlParser):
    """`keeps` is shown each lexicon as it opens. Only those that it accepts are filled."""

    def __init__(self, file: str, keeps: Callable[[Lexicon], bool]) -> None:
        super().__init__(file)
        self._keeps = keeps
        self._lexicon: Lexicon | None = None
        self._entry: Entry | None = None
        self._holder: Sense | Synset | None = None
        self._text: list[str] | None = None
        self._depth = self._text_depth = self._bytes_since_tag = 0

    def read(self, pieces: Iterable[bytes]) -> None:
        for piece in pieces:
            self._bytes_since_tag += len(piece)
            self._parse(piece)
            if self._bytes_since_tag > limits.LINE_BYTES:
                cause = _("a tag or a text is longer than %(limit)d MB")
                raise self._error(cause % {"limit": limits.LINE_BYTES // limits.MEGABYTE})
        self._parse(b"")

    def _start(self, name: str, attributes: _Attributes) -> None:
        self._depth += 1
        self._bytes_since_tag = 0
        if self._depth > limits.XML_DEPTH:
            raise self._error(_("elements may be nested %d deep at most") % limits.XML_DEPTH)
        if name in ("Lexicon", "LexiconExtension"):
            lexicon = Lexicon(attributes, name != "Lexicon", self._file, self._line)
            self._lexicon = lexicon if self._keeps(lexicon) else None
        elif self._lexicon:
            try:
                self._open(self._lexicon, name, attributes)
            except KeyError as error:
                cause = _("this %(element)s lacks its attribute “%(name)s”")
                raise self._error(cause % {"element": name, "name": error.args[0]}) from None

    def _open(self, lexicon: Lexicon, name: str, attributes: _Attributes) -> None:
        if name in ("LexicalEntry", "ExternalLexicalEntry"):
            self._entry = Entry(self._file, self._line, attributes.get("index", ""))
            # Some wordnets give two entries one id.
            identity = attributes["id"]
            unique = (
                f"{identity} {len(lexicon.entries)}" if identity in lexicon.entries else identity
            )
            lexicon.entries[unique] = self._entry
        elif name in ("Synset", "ExternalSynset"):
            synset = Synset(attributes.get("ili", ""), attributes.get("members", ""))
            self._holder = lexicon.synsets.setdefault(attributes["id"], synset)
        elif name == "SynsetRelation":
            if isinstance(self._holder, Synset) and attributes["relType"] in _HYPERNYMS:
                self._holder.hypernyms.append(attributes["target"])
        elif name in ("Definition", "ILIDefinition", "Example"):
            self._text, self._text_depth = [], self._depth
        elif name == "Extends":
            lexicon.extends = attributes.get("ref") or attributes["id"]
        elif self._entry:
            self._open_in_entry(self._entry, name, attributes)

    def _open_in_entry(self, entry: Entry, name: str, attributes: _Attributes) -> None:
        if name == "Lemma":
            entry.written, entry.pos = attributes["writtenForm"], attributes["partOfSpeech"]
        elif name == "Form":
            entry.forms.append(attributes["writtenForm"])
        elif name == "Sense":
            rank = attributes.get("n", "")
            self._holder = Sense(
                attributes["id"],
                attributes["synset"],
                attributes.get("dc:identifier", ""),
                int(rank[:9]) if rank.isdecimal() else None,
            )
            entry.senses.append(self._holder)

    def _characters(self, text: str) -> None:
        # An element inside a text is its pronunciation.
        if self._text is not None and self._depth == self._text_depth:
            self._text.append(text)

    def _end(self, name: str) -> None:
        if self._text is not None and self._depth == self._text_depth:
            self._keep(name, " ".join("".join(self._text).split()))
            self._text = None
        self._depth -= 1
        if name.endswith(("Sense", "Synset")):
            self._holder = None
        elif name.endswith("LexicalEntry"):
            self._entry = None

    def _keep(self, name: str, text: str) -> None:
        if name == "Example" and self._holder:
            self._holder.examples.append(text)
        elif isinstance(self._holder, Synset):
            self._holder.definition = self._holder.definition or text

    @property
    def _line(self) -> int:
        return self._expat.CurrentLineNumber
