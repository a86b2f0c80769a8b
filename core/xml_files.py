"""Parse XML piece by piece, with no entity expanded and with errors that give their line."""

from abc import ABC, abstractmethod
from xml.parsers import expat

from core.errors import FileError
from core.translation import gettext as _


class XmlParser(ABC):
    def __init__(self, file: str) -> None:
        self._file = file
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end
        self._expat.CharacterDataHandler = self._characters
        self._expat.EntityDeclHandler = self._expat.SkippedEntityHandler = self._refuse_entity

    @abstractmethod
    def _start(self, name: str, attributes: dict[str, str]) -> None: ...

    @abstractmethod
    def _characters(self, text: str) -> None: ...

    @abstractmethod
    def _end(self, name: str) -> None: ...

    def _parse(self, data: bytes) -> None:
        """Take the next piece, which is empty at the end."""
        try:
            self._expat.Parse(data, not data)
        except expat.ExpatError as error:
            cause = _("the XML is broken: %(cause)s") % {"cause": expat.ErrorString(error.code)}
            raise FileError(self._file, cause, error.lineno) from None
        except (LookupError, ValueError):
            raise self._error(_("the XML's encoding cannot be read; save it as UTF-8")) from None

    def _error(self, cause: str) -> FileError:
        return FileError(self._file, cause, self._expat.CurrentLineNumber)

    def _refuse_entity(self, name: str, *details: object) -> None:
        cause = _("the XML entity “%(name)s” is not expanded; write its text out instead")
        raise self._error(cause % {"name": name})
