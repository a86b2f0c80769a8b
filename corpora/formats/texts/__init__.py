"""Raw text, before it is parsed: plain, Word and TEI files, alone or in a zip."""

from corpora.formats.texts.files import holds_texts, read_paragraphs, tables_in
from corpora.formats.texts.lines import LINE_BREAKS

__all__ = ["LINE_BREAKS", "holds_texts", "read_paragraphs", "tables_in"]
