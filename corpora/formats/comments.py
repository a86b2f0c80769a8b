"""What a CoNLL-U file's comments say of its texts."""

import re
from collections.abc import Mapping

from corpora.formats.metadata import field_name

_STRUCTURE = re.compile(
    r"((source_)?sent_id|text|translit|newpar)([_ \[].*)?|newdoc( id)?|global\..*"
)
_DOCUMENT_PREFIX = re.compile(r"meta::|newdoc[ _]")
_OF_DOCUMENTS = frozenset({"author", "date", "genre", "source", "title", "url", "year"})


class Comments:
    """Follows a file, since what opens a document holds for the rest of it."""

    def __init__(self) -> None:
        self._document: dict[str, str] = {}
        self._is_opening = True

    def metadata(self, comments: Mapping[str, str], *, has_words: bool) -> dict[str, str]:
        if "newdoc id" in comments or "newdoc" in comments:
            self._document, self._is_opening = {}, True
        own = {}
        is_above_sentence = True
        for written, value in comments.items():
            is_above_sentence = is_above_sentence and written not in (
                "sent_id",
                "source_sent_id",
                "text",
            )
            if _STRUCTURE.fullmatch(written):
                continue
            prefix = _DOCUMENT_PREFIX.match(written)
            name = field_name(written[prefix.end() :] if prefix else written)
            own[name] = value
            if prefix or (self._is_opening and (is_above_sentence or name in _OF_DOCUMENTS)):
                self._document[name] = value
        self._is_opening = self._is_opening and not has_words
        return {name: value for name, value in (self._document | own).items() if value}


def opening_comments(document: str, metadata: Mapping[str, str]) -> list[str]:
    """The lines that open a document, in the convention of the GUM corpus."""
    fields = (f"# meta::{name} = {value}" for name, value in metadata.items())
    return [f"# newdoc id = {document}", *fields]
