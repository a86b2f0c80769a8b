from playwright.sync_api import expect

from annotation.models import Campaign
from tests.browser.workspace import answer, expect_saved, open_workspace, stored
from tests.builders import command, make_corpus
from tests.corpora.samples import write

TABLE = """sense,lemma,pos,gloss,synonyms,hypernyms,test
Motion,*,VERB,Se déplacer.,"a, b, c, d, <e>",agir,Vers où ?
Speech,*,VERB,Parler.,,,
"""


def test_a_tagset_is_read_once_then_labels_one_lemma_after_another(
    page_for, staffed, ann, tmp_path
):
    command("import_inventory", write(tmp_path, "tags.csv", TABLE), "--name=tags")
    make_corpus([(lemma, f"Il faut [{lemma}].") for lemma in ("aller", "dire", "partir")])
    command("create_campaign", "verbs", "--inventory=tags", "--corpus=texts", "--suggestions=off")
    staffed(Campaign.named("verbs"))
    page = open_workspace(page_for(ann))
    expect(page.locator("#entry-senses")).to_contain_text("<e> broader: agir test Vers où ?")
    expect(page.locator("#senses .sense-text").first).to_have_text(
        "Motion Se déplacer. also: a, b, c, d, … broader: agir"
    )
    texts = [answer(page, key) for key in "121"]
    expect_saved(page)
    assert stored(ann) == list(zip(texts, ["Motion", "Speech", "Motion"], strict=True))
