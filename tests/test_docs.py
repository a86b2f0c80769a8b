"""The manual's links resolve, and its commands, flags, variables and routes are the code's."""

import re
from urllib.parse import urlsplit

from django.core.management import BaseCommand, get_commands, load_command_class
from drf_spectacular.generators import SchemaGenerator
from markdown_it import MarkdownIt

from tests.data import ROOT

README = ROOT / "README.md"
PAGES = {path: path.read_text("utf-8") for path in [README, *sorted(ROOT.glob("docs/*.md"))]}
MANUAL = "\n".join(PAGES.values())
PACKAGES = ("annotation", "core", "corpora", "frontend", "polyseme", "senses")
VARIABLE = re.compile(r"POLYSEME_[A-Z_]*[A-Z]\b")


def blocks(page):
    return MarkdownIt().enable("table").parse(PAGES[page])


def anchors(page):
    """As GitHub makes them."""
    tokens = blocks(page)
    titles = (tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Yield the file and the anchor of each relative link and picture."""
    for token in (child for block in blocks(page) for child in block.children or []):
        address = token.attrGet("href") or token.attrGet("src")
        if address and not (url := urlsplit(address)).scheme:
            yield (page.parent / url.path).resolve() if url.path else page, url.fragment


def flags(text):
    return set(re.findall(r"--[\w-]+", text))


def usage(command):
    return command.create_parser("polyseme", "command").format_usage()


def test_links_and_anchors_resolve():
    known = {page: anchors(page) for page in PAGES}
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in known[file])
    ]
    assert broken == []


def test_the_readme_links_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {file for file, _anchor in links(README)} == {README}
    linked = {file for page in PAGES for file, _anchor in links(page)}
    assert set(ROOT.glob("docs/images/*")) - linked == set()


def test_every_command_and_flag_is_documented():
    commands = {name: app for name, app in get_commands().items() if app in PACKAGES}
    assert set(commands) - set(re.findall(r"(?:`?polyseme |`)(\w+)", MANUAL)) == set()
    usages = " ".join(usage(load_command_class(app, name)) for name, app in commands.items())
    assert flags(usages) - flags(usage(BaseCommand())) - flags(MANUAL) == set()


def test_the_examples_use_commands_and_flags_that_exist():
    examples = re.findall(r"(?:^|`|exec web )polyseme (\w+)([^`#\n]*)", MANUAL, re.MULTILINE)
    assert examples
    for name, arguments in examples:
        command = load_command_class(get_commands()[name], name)
        assert flags(arguments) <= flags(usage(command)), name + arguments


def test_the_variables_are_those_that_the_code_reads():
    files = (path for package in PACKAGES for path in ROOT.glob(f"{package}/**/*.py"))
    read = {name for path in files for name in VARIABLE.findall(path.read_text("utf-8"))}
    assert set(VARIABLE.findall(PAGES[ROOT / "docs/configuration.md"])) == read


def test_the_routes_are_those_of_the_schema():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    served = {(method.upper(), path) for path, methods in paths.items() for method in methods}
    listed = re.findall(r"^\| `([A-Z]+) (\S+)`", PAGES[ROOT / "docs/api.md"], re.MULTILINE)
    assert {(method, f"/api/v1/{path}") for method, path in listed} == served
