"""The works that a kit cites, as BibTeX and as they read in plain text."""

import re
from typing import NamedTuple

from annotation.exports import Source
from annotation.reports.notations import latex_text


class Reference(NamedTuple):
    """`fields` are LaTeX. A source that has no paper has no `label`, and is not cited."""

    kind: str
    label: str
    fields: dict[str, str]

    def bibtex(self, key: str) -> str:
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in self.fields.items())
        return f"@{self.kind}{{{key},\n{lines}}}\n"


def _article(label: str, author: str, title: str, *place: str) -> Reference:
    names = "journal", "volume", "number", "pages"
    fields = {"author": author, "title": f"{{{title}}}", **dict(zip(names, place, strict=True))}
    return Reference("article", label, fields | {"year": label[-4:]})


def _paper(label: str, author: str, title: str, proceedings: str, pages: str) -> Reference:
    fields = {"author": author, "title": f"{{{title}}}", "booktitle": proceedings, "pages": pages}
    return Reference("inproceedings", label, fields | {"year": label[-4:]})


WORKS = {
    "cohen1960": _article(
        "Cohen, 1960",
        "Cohen, Jacob",
        "A Coefficient of Agreement for Nominal Scales",
        *("Educational and Psychological Measurement", "20", "1", "37--46"),
    ),
    "krippendorff2004": Reference(
        "book",
        "Krippendorff, 2004",
        {
            "author": "Krippendorff, Klaus",
            "title": "{Content Analysis: An Introduction to Its Methodology}",
            "edition": "Second",
            "publisher": "Sage",
            "year": "2004",
        },
    ),
    "berzak2016": _paper(
        "Berzak et al., 2016",
        "Berzak, Yevgeni and Huang, Yan and Barbu, Andrei and Korhonen, Anna and Katz, Boris",
        "Anchoring and Agreement in Syntactic Annotations",
        "Proceedings of the 2016 Conference on Empirical Methods in Natural Language Processing",
        "2215--2224",
    ),
    "newcombe1998": _article(
        "Newcombe, 1998",
        "Newcombe, R. G.",
        "Interval Estimation for the Difference between Independent Proportions: "
        "Comparison of Eleven Methods",
        *("Statistics in Medicine", "17", "8", "873--890"),
    ),
    "segonne2019": _paper(
        "Segonne et al., 2019",
        r"Segonne, Vincent and Candito, Marie and Crabb{\'e}, Beno{\^\i}t",
        "Using Wiktionary as a Resource for WSD: The Case of French Verbs",
        "Proceedings of the 13th International Conference on Computational Semantics",
        "259--270",
    ),
    "candito2012": _paper(
        "Candito & Seddah, 2012",
        r"Candito, Marie and Seddah, Djam{\'e}",
        "Le corpus Sequoia~: annotation syntaxique et exploitation pour l'adaptation "
        "d'analyseur par pont lexical",
        r"Actes de la conf{\'e}rence JEP-TALN-RECITAL 2012, volume 2~: TALN",
        "321--334",
    ),
    "ylonen2022": _paper(
        "Ylonen, 2022",
        "Ylonen, Tatu",
        "Wiktextract: Wiktionary as Machine-Readable Structured Data",
        "Proceedings of the 13th Language Resources and Evaluation Conference",
        "1317--1325",
    ),
    "serasset2015": _article(
        "Sérasset, 2015",
        r"S{\'e}rasset, Gilles",
        "DBnary: Wiktionary as a Lemon-Based Multilingual Lexical Resource in RDF",
        *("Semantic Web", "6", "4", "355--361"),
    ),
    "miller1995": _article(
        "Miller, 1995",
        "Miller, George A.",
        "WordNet: A Lexical Database for English",
        *("Communications of the ACM", "38", "11", "39--41"),
    ),
}
_SIGNS = {
    "segonne2019": r"french ?semeval",
    "candito2012": r"s[eé]quoia",
    "ylonen2022": r"wiktextract|kaikki",
    "serasset2015": r"dbnary",
    "miller1995": r"princeton",
}
# BibTeX counts braces, escaped or not.
_BRACES = {r"\{": r"\textbraceleft{}", r"\}": r"\textbraceright{}"}


def paper_of(source: Source) -> str:
    """The key of the work that presents a source, if its name or origin tells which it is."""
    said = f"{source.name} {source.origin}".casefold()
    return next((key for key, sign in _SIGNS.items() if re.search(sign, said)), "")


def as_stated(source: Source) -> Reference:
    """An entry from what the source's importer said of it."""
    stated = {"key": source.name, "title": source.name}
    stated |= {"howpublished": source.origin, "note": source.licence}
    fields = {
        name: "{" + re.sub(r"\\[{}]", lambda brace: _BRACES[brace[0]], latex_text(text)) + "}"
        for name, text in stated.items()
        if text
    }
    return Reference("misc", "", fields)
