import shutil
from datetime import date

import pytest
from django.core.management import CommandError

from core.errors import FileError
from senses.importing import import_inventory
from senses.models import Entry, Inventory, Sense
from tests.builders import command
from tests.data import public_data
from tests.senses.local_wiki import local_wiki

pytestmark = pytest.mark.django_db


@pytest.fixture
def verbs():
    return public_data("wiktionary/verbes.jsonl")


def assert_nothing_is_stored():
    assert [model._base_manager.count() for model in (Inventory, Entry, Sense)] == [0, 0, 0]


def test_the_verb_extract_is_stored_with_its_credit(verbs):
    report = command("import_inventory", verbs, "--name", "verbes")
    assert (report["lemmas"], report["senses"]) == (363, 1648)
    inventory = Inventory.named("verbes")
    assert (inventory.language, inventory.licence, inventory.dump_date) == ("fr", "CC BY-SA", None)
    assert inventory.url == "https://fr.wiktionary.org/"
    sense = inventory.senses.get(key="__ws_4_prononcer__verb__1")
    assert (sense.number, sense.tags, sense.pronominal) == ("4", ["en particulier"], False)
    assert sense.examples == [
        {"text": "Le président ayant prononcé l’arrêt.", "start": 19, "end": 27, "source": ""}
    ]


def test_filters_apply_and_absent_lemmas_are_named(verbs):
    options = ["--language", "FR", "--pos", "verbe", "--lemmas", "Voler, se prononcer,volé"]
    report = command("import_inventory", verbs, "--name", "few", *options)
    assert (report["lemmas"], report["missing"]) == (2, ["volé"])


def test_the_date_comes_from_the_name_and_options_win(verbs, tmp_path):
    dated = shutil.copy(verbs, tmp_path / "fr-20180420.jsonl")
    assert command("import_inventory", dated, "--name", "a")["dump_date"] == "2018-04-20"
    command("import_inventory", dated, "--name", "b", "--dump-date", "2020-01-02", "--licence", "X")
    assert (Inventory.named("b").dump_date, Inventory.named("b").licence) == (date(2020, 1, 2), "X")


def test_an_unknown_edition_keeps_the_licence_and_says_that_links_are_missing(tmp_path):
    dump = tmp_path / "dump.jsonl"
    dump.write_text('{"word": "a", "pos": "verb", "lang": "?", "senses": [{"glosses": ["x"]}]}')
    report = command("import_inventory", dump, "--name", "a")
    assert report["licence"] == "CC BY-SA"
    assert "does not tell its edition" in next(iter(report["left_out"]))


def test_lemmas_may_share_a_key_whatever_their_glosses(tmp_path):
    table = tmp_path / "senses.csv"
    table.write_text(
        "sense,lemma,pos,gloss\nbn:00000007n,vélo,N,Cycle.\nbn:00000007n,bécane,N,Vélo.\n"
    )
    command("import_inventory", table, "--name", "synsets")
    assert list(Sense.objects.values_list("key", flat=True)) == ["bn:00000007n"] * 2


def test_a_table_is_given_no_licence():
    report = command("import_inventory", public_data("wsbest/senses.csv"), "--name", "own")
    assert (report["senses"], report["licence"]) == (121, "")


def test_several_files_make_one_inventory_with_one_rising_progress():
    pages = [public_data(f"wiktionary/wikitext/{name}.wiki") for name in ("geler", "minuter")]
    calls = []
    report = import_inventory(Inventory(name="pages"), pages, progress=lambda *c: calls.append(c))
    assert (report["lemmas"], report["senses"]) == (2, 13)
    assert calls == sorted(calls)
    assert calls[-1][0] == calls[-1][1]


def test_a_fault_late_in_a_file_leaves_nothing(verbs, tmp_path):
    broken = tmp_path / "broken.jsonl"
    broken.write_bytes(verbs.read_bytes() * 2 + b'{"word": ')
    with pytest.raises(CommandError, match=r"broken\.jsonl, line 769: .*not valid JSON"):
        command("import_inventory", broken, "--name", "broken")
    assert_nothing_is_stored()


@pytest.mark.parametrize(
    ("second", "cause"), [("verbes.jsonl", "used twice"), ("kaikki/en-en-extract.jsonl", "mixes")]
)
def test_files_that_clash_leave_nothing(verbs, second, cause):
    with pytest.raises(FileError, match=cause):
        import_inventory(Inventory(name="clash"), [verbs, public_data(f"wiktionary/{second}")])
    assert_nothing_is_stored()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Name the files"),
        (["absent.jsonl"], "no such file"),
        (["x", "--pos", "vrb"], "among ADJ"),
        (["x", "--dump-date", "01/02/2024"], "2018-04-20"),
        (["--fetch", "geler"], "whom to contact"),
    ],
)
def test_a_wrong_option_says_how_to_mend_it(options, cause, settings):
    settings.WIKTIONARY_CONTACT = ""
    with pytest.raises(CommandError, match=cause):
        command("import_inventory", "--name", "x", *options)


def test_fetched_verbs_keep_their_revision(settings):
    with local_wiki() as wiki:
        settings.WIKTIONARY_API = wiki.api_url
        options = ["--fetch", "geler,suis", "--contact", "lab@example.org"]
        report = command("import_inventory", "--name", "typed", *options)
    assert (report["senses"], report["missing"]) == (11, ["suis"])
    assert Entry.objects.get().page_revision == str(wiki.revision("geler"))
    assert Inventory.named("typed").dump_date is not None
