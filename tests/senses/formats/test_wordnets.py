import gzip
import shutil
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import FileError
from senses.formats import Selection, read_inventory, recognise
from tests.data import public_data
from tests.senses.formats.wordnets import DATABASE, ENGLISH, FRENCH, write_database


def read(path, language="", **options):
    entries = read_inventory(path, selection=Selection(language), **options)
    return {(entry.lemma, entry.pos): entry for entry in entries}


def saved(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


def test_princetons_files_give_keys_synsets_order_members_and_hypernyms(tmp_path):
    entries = read(write_database(tmp_path / "dict"))
    manage, race = entries["run", "VERB"].senses
    assert (manage.key, manage.synset, manage.number) == ("run%2:41:10::", "00000020-v", "1")
    assert (manage.gloss, manage.examples) == ('be in charge of, as in "run a shop"', ())
    assert (race.gloss, race.synonyms) == ("go fast on foot", ("Dash off",))
    assert race.hypernyms == ("move", "go")
    assert [(e.text, e.start, e.source) for e in race.examples] == [
        ("She ran home", 4, "A. Writer"),
        ("He dashed off", None, ""),
    ]
    assert entries["dash off", "VERB"].senses[0].key == "dash_off%2:38:01::"
    assert entries["handy", "ADJ"].senses[0].key == "handy%5:00:00:near:01"
    credit = entries["run", "VERB"].credit
    assert credit.source == "TinyNet 1.0, Copyright 2026 by Princeton lookalikes"
    assert credit.notice.startswith("Use it as you please, with this notice.\n\nTinyNet")


@pytest.mark.parametrize("packing", ["zip", "tar", "gztar", "xztar", "crlf", "loose"])
def test_a_database_is_the_same_however_it_comes(tmp_path, packing):
    folder = write_database(tmp_path / "TinyNet" / "dict")
    expected, options = read(folder), {}
    if packing == "crlf":
        changes = {name: text.replace("\n", "\r\n") for name, text in DATABASE.items()}
        path = write_database(tmp_path / "windows", **changes)
    elif packing == "loose":
        path, *options["along_with"] = folder.iterdir()
    else:
        path = tmp_path / shutil.make_archive(tmp_path / "packed", packing, tmp_path, "TinyNet")
    assert recognise(path) == "wordnet"
    assert read(path, **options) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"index_adj": None}, "index.adj: this file of the wordnet is missing"),
        ({"data_verb": DATABASE["data.verb"][:-90]}, "data.verb: the synset 00000030 is missing"),
        ({"data_verb": DATABASE["data.verb"][:-20]}, "data.verb, line 6: this line is damaged"),
        ({"index_verb": DATABASE["index.verb"][:-12]}, "index.verb, line 7: this line is damaged"),
        (dict.fromkeys(DATABASE), "it holds no wordnet"),
    ],
)
def test_a_broken_database_names_its_fault(tmp_path, changes, message):
    with pytest.raises(FileError, match=message):
        read(write_database(tmp_path / "dict", **changes))


def test_a_cut_archive_and_an_endless_one_are_refused(tmp_path, monkeypatch):
    folder = write_database(tmp_path / "dict")
    tar = tmp_path / shutil.make_archive(tmp_path / "whole", "tar", folder)
    cut = tar.read_bytes().partition(b"go fast")[0]
    with pytest.raises(FileError, match="damaged or cut short"):
        read(saved(tmp_path, "cut.tar", cut))
    monkeypatch.setattr(limits, "WORDNET_BYTES", 500)
    with pytest.raises(FileError, match="unpacks to more than"):
        read(tar)


@given(st.sampled_from([*DATABASE, "english.xml"]), st.integers(0, 1500), st.integers(1, 30))
def test_a_wordnet_with_a_hole_is_read_or_refused(tmp_path_factory, name, start, length):
    folder = tmp_path_factory.mktemp("holed") / "dict"
    text = DATABASE.get(name, ENGLISH)
    start %= len(text)
    others = dict.fromkeys(DATABASE) if name not in DATABASE else {}
    write_database(folder, **others, **{name: text[:start] + text[start + length :]})
    with suppress(FileError):
        assert all(sense.key and sense.gloss for e in read(folder).values() for sense in e.senses)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda b: b.decode().encode("utf-16")])
def test_lmf_gives_sense_keys_and_files_names_with_their_lower_case(tmp_path, pack):
    entries = read(saved(tmp_path, "english.xml", pack(ENGLISH.encode())))
    soil, planet = entries["earth", "NOUN"].senses
    assert (soil.key, soil.synset, soil.gloss) == ("earth%1:27:00::", "e-2", "soil")
    assert (soil.examples[0].text, soil.examples[0].start) == ("wet earth", 4)
    assert (planet.hypernyms, planet.notes) == (("planet",), (("ili", "i1"),))
    assert entries["o'er", "ADJ"].senses[0].key == "o'er%5:00:00:used_up:01"
    credit = entries["earth", "NOUN"].credit
    assert (credit.source, credit.licence, credit.by_frequency) == ("English 2", "CC BY 4.0", True)


def test_a_wordnet_with_no_definitions_borrows_those_of_the_english_one(tmp_path):
    french, english = saved(tmp_path, "fr.xml", FRENCH), saved(tmp_path, "en.xml", ENGLISH)
    alone = read(french)
    assert alone["terre", "NOUN"].senses[0].gloss == "terre, monde"
    assert alone["lever", "VERB"].senses[0].pronominal
    terre = read(french, "fr", along_with=[english])["terre", "NOUN"]
    assert [(s.key, s.gloss, s.synonyms, s.hypernyms) for s in terre.senses] == [
        ("f-terre-1", "our planet", ("monde",), ("planète",)),
        ("f-terre-2", "soil", (), ("matter",)),
    ]
    assert (terre.credit.licence, terre.credit.by_frequency) == ("CeCILL-C; CC BY 4.0", False)
    with pytest.raises(FileError, match=r"mixes languages \(fr, en\)"):
        read(french, along_with=[english])
    with pytest.raises(FileError, match="another wordnet: French 2, fr"):
        read(french, "de")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (' synset="e-2"', "", "line 5: this Sense lacks its attribute “synset”"),
        ("</Lexicon>", "", "the XML is broken"),
        ("<LexicalR", '<!DOCTYPE LexicalResource [<!ENTITY a "b">]><LexicalR', "entity “a”"),
    ],
)
def test_broken_lmf_names_its_fault(tmp_path, old, new, message):
    with pytest.raises(FileError, match=message):
        read(saved(tmp_path, "english.xml", ENGLISH.replace(old, new, 1)))


def test_the_wn_librarys_files_of_every_version():
    folder = public_data("wn-lmf")
    first, second = folder / "mini-lmf-1.0.xml", folder / "mini-lmf-1.1.xml"
    example = read(first, "en")["example", "NOUN"].senses[0]
    assert (example.synonyms, example.hypernyms) == (("illustration",), ("information",))
    assert read(first, "es")["ejemplo", "NOUN"].senses[0].hypernyms == ("información",)
    extended = read(second, "en", along_with=[first])
    assert len(extended["illustrate", "VERB"].senses) == 2
    assert extended["info", "NOUN"].senses[0].gloss == "something that informs"
    assert extended["resignate", "VERB"].senses[0].hypernyms == ("fire",)
    assert read(second, "ja")["例え", "NOUN"].senses[0].gloss == "事例, 例え"
    assert read(folder / "mini-lmf-1.3.xml")["foo", "NOUN"].senses[0].gloss == "one two three"
    ranked = read(folder / "mini-lmf-1.4.xml")["foo bar", "NOUN"]
    assert [sense.synset for sense in ranked.senses] == ["test-1.4-2", "test-1.4-1"]
    ordered = read(folder / "sense-member-order.xml")["foo", "NOUN"]
    assert [sense.gloss for sense in ordered.senses] == ["bar, foo", "bar, foo"]
    notes = Counter()
    (entry,) = read(folder / "sense-key-variations.xml", notes=notes).values()
    assert [sense.key for sense in entry.senses] == ["'s_gravenhage%1:15:00::"]
    assert notes == {"another wordnet: Open Engish Wordnet sample 2024, en": 1}
