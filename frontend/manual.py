"""The manual: where its files are, how a page of it is drawn, and which part explains a route."""

import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.urls import reverse
from markdown_it import MarkdownIt
from markdown_it.token import Token

_PACKAGE = Path(__file__).parent
# A wheel holds a copy of README.md and docs/; a checkout has them beside the packages.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
_CONTENTS_HEADING = "## Manual\n"
_MARKDOWN = MarkdownIt("js-default")

# A route `x-y` that is not listed takes the part of `x`.
_PARTS = {
    "account": "security.md#tokens",
    "accounts": "security.md",
    "accounts-rename": "managers.md#renaming",
    "adjudicate": "adjudication.md",
    "adjudicate-lemma": "adjudication.md#the-screen",
    "adjudicate-passage": "running-text.md#adjudicating",
    "agreement": "agreement.md",
    "audit-log": "quality.md#the-activity-log",
    "campaign": "managers.md#finding-your-way",
    "corpora": "importing.md#a-corpus",
    "corpora-dataset": "importing.md#a-gold-dataset",
    "corpora-delete": "managers.md#deleting",
    "corpora-rename": "managers.md#renaming",
    "corpora-webanno": "importing.md#a-webanno-or-inception-project",
    "delete-campaign": "managers.md#deleting",
    "dropping": "managers.md#dropping-and-bringing-back",
    "encoders": "encoders.md",
    "flags": "managers.md#guidelines-and-flags",
    "gold": "releases.md",
    "gold-comparison": "releases.md#releases",
    "gold-item": "releases.md#changing-the-gold",
    "gold-items": "releases.md#reading-the-gold",
    "gold-release": "releases.md#releases",
    "guidelines": "managers.md#guidelines-and-flags",
    "home": "managers.md#finding-your-way",
    "import-labels": "importing.md#labels",
    "import-labels-undo": "managers.md#undoing-an-import",
    "inventories": "importing.md#an-inventory",
    "inventories-delete": "managers.md#deleting",
    "inventories-download": "new-senses.md#exporting-an-entry",
    "inventories-fetch": "importing.md#typing-the-verbs",
    "inventories-rename": "managers.md#renaming",
    "invitation": "managers.md#members",
    "inventories-sorting": "new-senses.md#sorting-the-lines",
    "inventories-words": "new-senses.md",
    "job": "operation.md#the-status-page",
    "lab": "sense-lab.md",
    "label": "annotators.md",
    "label-concordance": "annotators.md#the-concordance",
    "label-finishing": "annotators.md#finishing",
    "label-training": "quality.md#training",
    "languages": "importing.md#spacy-pipelines",
    "login": "security.md#a-forgotten-password",
    "members": "managers.md#members",
    "new-audit": "audits.md#starting-one",
    "new-campaign": "managers.md#sampling",
    "parsing": "arguments.md#the-parse",
    "password": "security.md#tokens",
    "precision": "audits.md#the-report",
    "provider": "security.md#openid-connect",
    "quality": "quality.md",
    "rules": "managers.md#settings",
    "rules-rename": "managers.md#renaming",
    "senses": "revisions.md",
    "senses-align": "revisions.md#moving-to-a-newer-dump",
    "senses-groups": "revisions.md#coarse-groups",
    "senses-inbox": "revisions.md#missing-senses",
    "senses-move": "revisions.md#moving-to-a-newer-dump",
    "senses-proposals": "revisions.md#missing-senses",
    "senses-undo": "revisions.md#undoing",
    "sources": "managers.md#sources-and-licences",
    "status": "operation.md#the-status-page",
    "suggestions": "suggestions.md",
    "suggestions-anchoring": "suggestions.md#anchoring",
    "systems": "systems.md#the-scoreboard",
    "systems-ask": "systems.md#asking-a-language-model",
    "systems-challenged": "systems.md#when-systems-agree-against-the-gold",
    "systems-delete": "systems.md#adding-a-system",
    "systems-import": "systems.md#adding-a-system",
    "suggestions-tagger": "scripting.md#a-tagger-for-spacy",
    "top-up": "managers.md#sampling",
}


class Heading(NamedTuple):
    level: int
    anchor: str
    title: str


class Page(NamedTuple):
    html: str
    headings: list[Heading]


def address_for(route: str) -> str:
    """The part of the manual that explains this route, or else its table of contents."""
    while route and route not in _PARTS:
        route = route.rpartition("-")[0]
    return _served(_PARTS[route]) if route else reverse("manual")


def contents() -> Page:
    readme = (_ROOT / "README.md").read_text("utf-8")
    return _drawn(readme.partition(_CONTENTS_HEADING)[2].partition("\n## ")[0])


def page(name: str) -> Page | None:
    file = _listed("*.md", name)
    return _drawn(file.read_text("utf-8")) if file else None


def picture(name: str) -> Path | None:
    return _listed("images/*.png", name)


def _listed(pattern: str, name: str) -> Path | None:
    return next((file for file in (_ROOT / "docs").glob(pattern) if file.stem == name), None)


def _drawn(markdown: str) -> Page:
    tokens, headings = _MARKDOWN.parse(markdown), []
    for at, token in enumerate(tokens):
        # A table's alignment is an inline style, which the pages' policy forbids.
        token.attrs.pop("style", None)
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[at + 1].children or ())
            # As GitHub makes them, so that the files' links hold in both places.
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            token.attrSet("id", anchor)
            headings.append(Heading(int(token.tag[1]), anchor, title))
        for child in token.children or ():
            _point_at_site(child)
    return Page(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), headings)


def _point_at_site(token: Token) -> None:
    for attribute in token.attrs.keys() & {"href", "src"}:
        token.attrSet(attribute, _served(str(token.attrs[attribute])))


def _served(link: str) -> str:
    url = urlsplit(link)
    file = Path(url.path)
    route = {".md": "manual-page", ".png": "manual-picture"}.get(file.suffix)
    if url.scheme or not route:
        return link
    return reverse(route, args=[file.stem], fragment=url.fragment or None)
