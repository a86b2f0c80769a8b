"""One person's version of one document, whatever notation it was saved in."""

from dataclasses import dataclass, field

CURATOR = "CURATION_USER"
# The document as it was uploaded, before anyone worked on it.
INITIAL = "INITIAL_CAS"
LEMMA_LAYER = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma"


@dataclass(frozen=True, slots=True)
class Span:
    """An annotation within a sentence, in code points, with the features that have a value."""

    layer: str
    start: int
    end: int
    values: dict[str, str]


@dataclass(slots=True)
class Passage:
    text: str
    key: str = ""
    line: int | None = None
    spans: list[Span] = field(default_factory=list)


@dataclass(slots=True)
class Content:
    """`layers` gives each span layer's features; `unplaced` the layer of each span left out."""

    layers: dict[str, list[str]] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)

    @property
    def text(self) -> tuple[str, ...]:
        return tuple(passage.text for passage in self.passages)


@dataclass(frozen=True, slots=True)
class Version:
    """`document` is empty for a file that came alone, outside any project.

    `folder` is the name of the one that holds it. The file `is_named` if the user named it, and
    not a folder or an archive.
    """

    file: str
    document: str
    author: str
    content: Content
    folder: str = ""
    is_named: bool = False
