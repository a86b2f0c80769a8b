"""What is written of an entry is read back."""

from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html

from senses.formats import Selection, read_inventory
from senses.formats.drafts import tidy
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord
from senses.formats.wikitext import page_entries
from senses.formats.writing import as_wikitext
from senses.importing import store_inventory
from senses.models import Inventory
from tests.builders import client_for

SIGNS = "{{ }} [[ ]] [ | = ' '' ''' <b> <!-- --> &amp; ~~~~ __TOC__ http://a.fr?b=c # * : (x) é"
typed = st.lists(st.sampled_from([*SIGNS.split(), " ", "\n"]), max_size=6).map("".join)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(typed, typed)
def test_users_text_stays_text_in_wiktionarys_markup(one, other):
    one, other = tidy(one), tidy(other)
    gloss, tag = f"{one.lstrip(': -')}Mot{other}", f"T{one}"
    example = ExampleRecord(f"{one}porte{other}.", len(one), len(one) + 5, f"S{other}")
    if one[-1:].isalpha() or other[:1].isalpha():
        example = ExampleRecord("Il porte.", 3, 8)
    sense = SenseRecord("k", "1", gloss, (tag,), (example,), synonyms=(f"s{other}",))
    text = as_wikitext([EntryRecord("porter", "VERB", (sense,))], credit=one)
    [entry] = page_entries("porter", text, Selection(), Counter())
    assert [replace(each, key="k") for each in entry.senses] == [sense]


def test_an_entry_is_downloaded_as_a_page_a_table_and_markup(root, tmp_path):
    example = ExampleRecord("=Elle l'a porté, <i>hier</i>.", 10, 15, "Notes, p. 3")
    senses = (
        SenseRecord("porter.a", "1", "=Avoir <script>.", ("Figuré",), (example,)),
        SenseRecord("porter.b", "1a", "Vêtir.", parent="porter.a"),
        SenseRecord("porter.c", "2", "Aller.", ("Pronominal",), (), True, synonyms=("aller",)),
    )
    entry = EntryRecord("porter", "VERB", senses, language="fr")
    inventory = store_inventory(Inventory(name="mine", licence="CC0"), [entry])
    address = f"/inventories/mine/entries/{inventory.entries.get().pk}/file/"
    client = client_for(root)

    def saved(suffix):
        path = tmp_path / f"porter.{suffix}"
        path.write_bytes(client.get(address, {"as": suffix}).getvalue())
        return path

    [table], [wiki] = (read_inventory(saved(suffix)) for suffix in ("csv", "wiki"))
    assert table.senses == tuple(replace(sense, parent="") for sense in senses)
    assert "'=Avoir" in saved("csv").read_text("utf-8")
    assert [replace(sense, key="", parent="") for sense in wiki.senses] == [
        replace(sense, key="", parent="") for sense in senses
    ]
    assert wiki.senses[1].parent == wiki.senses[0].key
    page = html.fromstring(saved("html").read_text("utf-8"))
    assert (page.xpath("//mark/text()"), page.xpath("//script | //i")) == (["porté"], [])
    assert all(text in page.text_content() for text in ("=Avoir <script>.", "CC0"))
    assert client.get(address, {"as": "pdf"}).status_code == 404
