"""Labelling a text as it is read."""

import pytest
from lxml import etree
from playwright.sync_api import expect

from annotation.labelling.passages import targets_in
from annotation.models import Campaign, Label
from tests.browser.workspace import expect_saved
from tests.builders import claim, command, label, label_all, make_text_campaign, member
from tests.data import WORDNET, public_data

IN_CHROMIUM = 25


def current(page):
    return page.locator("#text [aria-current]")


def answers(page):
    return page.locator("#text mark").evaluate_all("all => all.map((m) => m.dataset.answer ?? '')")


def test_keys_go_on_clicks_go_back_and_the_next_passage_comes(page_for, staffed, ann, bea, judge):
    story = staffed(make_text_campaign(suggestions="off"))
    page = page_for(ann)
    page.goto("/campaigns/story/label/")
    words = page.locator("#text mark")
    expect(words).to_have_text(["juger", "dormir", "aboutir", "juger"])
    page.keyboard.press("4")
    expect(current(page)).to_have_text("aboutir")
    words.first.click()
    page.keyboard.press("2")
    words.nth(1).click()
    page.get_by_role("button", name="Object, and label it").click()
    expect(current(page)).to_have_text("dormir")
    page.keyboard.press("o")
    words.last.click()
    page.keyboard.press("3")
    assert answers(page) == ["2", "O", "", "3"]
    expect_saved(page)
    page.reload()
    expect(words).to_have_count(4)
    assert (answers(page), current(page).text_content()) == (["2", "O", "", "3"], "aboutir")
    page.keyboard.press("1")
    expect(page.locator("h1")).to_have_text("two")
    page.keyboard.press("z")
    expect(page.locator("h1")).to_have_text("one")

    page.goto("/campaigns/story/label/lemmas/")
    page.get_by_role("link", name="one", exact=True).click()
    expect(page.locator("h1")).to_have_text("one")
    for key in "31":
        page.keyboard.press(key)
    assert answers(page) == ["3", "1", "1", "3"]
    expect_saved(page)

    label_all(story, bea)
    page = page_for(judge)
    page.goto("/campaigns/story/adjudicate/")
    page.get_by_role("link", name="Start with one").click()
    for sentence in ("Il faut juger", "Puis juger"):
        expect(page.locator("#sentence")).to_contain_text(sentence)
        page.keyboard.press("3")
    expect_saved(page)
    assert set(story.units.first().items.values_list("status", flat=True)) == {"decided"}


@pytest.mark.skipif(not WORDNET.exists(), reason="WordNet 3.0 is absent: install wordnet-base")
def test_simulated_annotators_label_senseval_2_with_wordnet(page_for, staffed, ann, bea, tmp_path):
    folder = public_data("senseval2")
    texts = folder / "senseval2.data.xml"
    keys = read_keys(folder / "senseval2.gold.key.txt")
    lemmas = ",".join(set(etree.parse(texts).xpath("//instance/@lemma")))
    command("import_inventory", WORDNET, "--name", "wordnet", "--lemmas", lemmas)
    command("import_corpus", texts, "--name", "senseval2")
    rules = "--order", "text", "--overlap-share", 0.2, "--suggestions", "off"
    command("create_campaign", "all", "--inventory", "wordnet", "--corpus", "senseval2", *rules)
    campaign = staffed(Campaign.named("all"))

    page = page_for(ann)
    page.goto("/campaigns/all/label/")
    expect(page.locator("h1")).to_have_text("d000 § 1")
    first = [t.item for t in targets_in(member(campaign, ann), campaign.units.first()) if t.held]
    for item in first[:IN_CHROMIUM]:
        cap = page.locator(f'[data-label="{keys[item.key][0]}"]').get_attribute("data-key")
        page.keyboard.type(cap.lower())
    expect_saved(page)
    page.close()

    # They take turns, a passage at a time.
    while dealt := [(u, slot) for u in (ann, bea) for slot in claim(campaign, u, 1000)]:
        for user, slot in dealt:
            label(user, slot, keys[slot.item.key][0], origin=Label.Origin.SIMULATED)
    for user in (ann, bea):
        read = list(user.labels.order_by("pk").values_list("item__key", flat=True))
        assert read == sorted(read)
        assert len({key.split(".")[0] for key in read}) == 3
    assert ann.labels.filter(origin=Label.Origin.TYPED).count() == IN_CHROMIUM

    command("export", "all", "--format", "fse", "--out", tmp_path / "gold")
    (exported,) = map(read_keys, (tmp_path / "gold").glob("*.gold.key.txt"))
    assert len(exported) == len(keys) == 2282
    assert [name for name, (key,) in exported.items() if key not in keys[name]] == []


def read_keys(path):
    return {name: keys for name, *keys in map(str.split, path.read_text().splitlines())}
