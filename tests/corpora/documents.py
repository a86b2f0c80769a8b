"""Word and TEI files, written as small as their formats allow."""

from tests.corpora.samples import zipped

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_CORE = "http://schemas.openxmlformats.org/package/2006/metadata/core-properties"


def word_file(*paragraphs, title=""):
    """A paragraph is its text, or its runs in XML."""
    runs = (text if "<" in text else f"<w:r><w:t>{text}</w:t></w:r>" for text in paragraphs)
    body = "".join(f"<w:p>{run}</w:p>" for run in runs)
    document = f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
    properties = f"""<cp:coreProperties xmlns:cp="{_CORE}" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <dc:title>{title}</dc:title><dc:creator>typist</dc:creator></cp:coreProperties>"""
    return zipped({"word/document.xml": document, "docProps/core.xml": properties})


def tei_file(body, header=""):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>
<text><front><p>Page de titre</p></front><body>{body}</body></text></TEI>"""
