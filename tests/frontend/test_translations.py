"""The French catalogue is whole and sound, and a French browser gets it."""

import gettext
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import polib
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Job
from tests.builders import claim, client_for, label_all, run_jobs

ROOT = Path(__file__).parents[2]
PACKAGES = ["annotation", "core", "corpora", "frontend", "polyseme", "senses"]
CATALOGUE = Path("frontend/locale/fr/LC_MESSAGES/django.po")
# Python's placeholders, JavaScript's, and tags.
MARKUP = re.compile(r"%(?:\(\w+\))?[\d.]*[sdfX%]|\{\w+\}|</?\w+[^>]*>")
NUMERIC_ATTRIBUTE = re.compile(r' (?:value|min|max|step|x|y|cx|cy|width|height)="(\d[^"]*)"')


@pytest.fixture(scope="module")
def catalogue():
    return polib.pofile(str(ROOT / CATALOGUE))


@pytest.fixture
def french():
    def client(user):
        client = client_for(user)
        client.defaults["HTTP_ACCEPT_LANGUAGE"] = "fr-FR,fr;q=0.9,en;q=0.8"
        return client

    return client


def identity(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def forms(entry):
    """Each English form of a message, with its French."""
    if entry.msgid_plural:
        return [(entry.msgid, entry.msgstr_plural[0]), (entry.msgid_plural, entry.msgstr_plural[1])]
    return [(entry.msgid, entry.msgstr)]


@pytest.mark.skipif(not shutil.which("xgettext"), reason="extracting messages needs GNU gettext")
def test_the_catalogue_has_every_message_of_the_source(catalogue, tmp_path):
    # makemessages writes beside the files that it reads, so it is given a copy.
    unread = shutil.ignore_patterns("__pycache__", "locale", "static")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, tmp_path / package, ignore=unread)
    shutil.copy(ROOT / "manage.py", tmp_path)
    (tmp_path / CATALOGUE).parent.mkdir(parents=True)
    command = ["manage.py", "makemessages", "--locale", "fr", "--settings", "polyseme.settings"]
    subprocess.run([sys.executable, *command], cwd=tmp_path, check=True)

    extracted = polib.pofile(str(tmp_path / CATALOGUE))
    sources = {Path(file).parts[0] for entry in extracted for file, _line in entry.occurrences}
    assert sources >= set(PACKAGES) - {"polyseme"}
    missing = set(map(identity, extracted)) - set(map(identity, catalogue))
    assert not missing, "Run `make messages`, translate these, and run it again."


def test_every_message_is_translated_and_none_is_fuzzy(catalogue):
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_translations_keep_placeholders_and_tags(catalogue):
    def markup(text):
        return Counter(MARKUP.findall(text))

    pairs = [pair for entry in catalogue for pair in forms(entry)]
    assert [french for english, french in pairs if markup(english) != markup(french)] == []


def test_translations_follow_french_typography(catalogue):
    fault = re.compile(r"['“”]| [:;?!»]|« |\w[;?!»]|«\w|\w: ")
    assert [text for entry in catalogue for _, text in forms(entry) if fault.search(text)] == []


def test_the_compiled_catalogue_is_up_to_date(catalogue):
    def contents(entries):
        return {identity(entry): forms(entry) for entry in entries}

    compiled = (ROOT / CATALOGUE).with_suffix(".mo")
    assert contents(polib.mofile(str(compiled))) == contents(catalogue)


def test_zero_is_singular_in_french():
    french = gettext.translation("django", ROOT / CATALOGUE.parents[2], ["fr"])
    days = [french.ngettext("%(count)d day", "%(count)d days", n) % {"count": n} for n in (0, 2)]
    assert days == ["0 jour", "2 jours"]


def test_a_french_browser_gets_a_french_page(campaign, boss, french):
    page = french(boss).get("/campaigns/verbs/").text
    assert '<html lang="fr">' in page
    assert "Vue d’ensemble" in page
    assert "Overview" in client_for(boss).get("/campaigns/verbs/").text


def test_a_french_browser_gets_a_french_refusal_from_the_api(campaign, ann, french):
    (assignment,) = claim(campaign, ann)
    response = french(ann).send("PUT", f"assignments/{assignment.pk}/label/", {"label": "x"})
    assert "n’est pas un sens de" in response.json()["detail"]


def test_a_reader_refuses_a_file_in_french_on_the_page_and_in_the_worker(campaign, boss, french):
    client = french(boss)

    def preview(sound_sentences):
        sound = b"1\tOui\toui\tINTJ\t_\t_\t0\troot\t_\t_\n\n" * sound_sentences
        file = SimpleUploadedFile("court.conllu", sound + b"# text = Il aboutit\n1\tIl\til\n")
        return client.post("/new-corpus/", {"files": [file]}).url

    error = "\N{NO-BREAK SPACE}: une ligne CoNLL-U a 10 colonnes"
    assert f"court.conllu, ligne 2{error}" in client.get(preview(0)).text

    client.post(preview(1000), {"name": "court"})
    run_jobs("import_corpus")
    assert error in Job.objects.get(kind="import_corpus").error


def test_the_activity_log_names_its_details_in_french(campaign, boss, french):
    page = french(boss).get("/campaigns/verbs/audit-log/").text
    assert "rôles\N{NO-BREAK SPACE}: Arbitre" in page


def test_decimal_commas_are_for_the_reader_and_stay_out_of_attributes(
    campaign, ann, bea, boss, french
):
    label_all(campaign, ann, lambda item: 1 + item.pk % 2)
    label_all(campaign, bea, lambda item: 1 + item.pk % 3)
    page = french(boss).get("/campaigns/verbs/agreement/").text
    assert re.search(r">\s*0,\d\d", page)
    numbers = NUMERIC_ATTRIBUTE.findall(page)
    assert any("." in number for number in numbers)
    assert [number for number in numbers if re.search(r"\d[,\s]\d", number)] == []
