import pytest
from playwright.sync_api import expect

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.lifecycle import create_campaign, set_status
from annotation.campaigns.sampling import Sampling
from annotation.models import Campaign, Flag, Label
from annotation.rules.slots import release_slots
from corpora.formats import read_corpus
from corpora.importing import store_corpus
from corpora.models import Corpus
from senses.models import Sense
from tests.browser.chromium import assert_accessible
from tests.browser.workspace import (
    answer,
    expect_saved,
    open_workspace,
    sentence,
    start_lemma,
    stored,
)
from tests.builders import claim, key, label_all, make_campaign, make_inventory

ONE, TWO, THREE = (key("aboutir", number) for number in (1, 2, 3))
_CONLLU = """\
# text = 😀 Près du port, il s'est décidé.
1	😀	😀	SYM	_	_	9	discourse	_	_
2	Près	près	ADV	_	_	9	advmod	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	5	case	_	_
4	le	le	DET	_	_	5	det	_	_
5	port	port	NOUN	_	_	2	obl	_	SpaceAfter=No
6	,	,	PUNCT	_	_	9	punct	_	_
7	il	il	PRON	_	_	10	nsubj	_	_
8	s'	soi	PRON	_	Reflex=Yes	10	expl:pv	_	SpaceAfter=No
9	est	être	AUX	_	_	10	aux	_	_
10	décidé	décider	VERB	_	_	0	root	_	SpaceAfter=No
11	.	.	PUNCT	_	_	10	punct	_	_

"""
_TOKENISED = """\
<corpus lang="fr"><text id="d0"><sentence id="d0.s0">
<wf>Le</wf><wf>chef</wf><wf>de</wf><wf>le</wf><wf>port</wf><wf>-LRB-</wf><wf>&lt;b&gt;</wf><wf>-RRB-</wf>
<instance id="d0.s0.t0" lemma="décider" pos="V">décide</instance><wf>.</wf>
</sentence></text></corpus>
"""


def current(user):
    slots = user.assignments.filter(label__isnull=False)
    return dict(slots.values_list("item__occurrence__sentence__text", "label__answer"))


def test_each_entry_is_read_once_with_its_guidelines(page_for, campaign, ann):
    Campaign.objects.update(guidelines="Prefer the **narrower** sense. <script>x()</script>")
    campaign.lemmas.filter(name="juger").update(guidelines="Sense 2 is legal.")
    page = page_for(ann)
    page.goto("/campaigns/verbs/label/")
    expect(page.locator("#campaign-guidelines strong")).to_have_text("narrower")
    expect(page.locator("#entry")).to_contain_text("<script>x()</script>")
    assert_accessible(page)
    start_lemma(page)
    page.keyboard.type("1111111")

    expect(page.locator("#lemma-guidelines")).to_have_text("Sense 2 is legal.")
    start_lemma(page)
    expect_saved(page)
    assert len(stored(ann)) == 5
    expect(page.locator("#new-guidelines")).to_be_hidden()

    Campaign.objects.update(guidelines="Prefer the broader sense.")
    page.reload()
    expect(page.locator("#new-guidelines")).to_be_visible()
    page.keyboard.press("g")
    expect(page.locator("#campaign-guidelines")).to_contain_text("broader")


def test_undo_and_history_revise_across_items_lemmas_and_reloads(page_for, campaign, ann):
    page = open_workspace(page_for(ann))
    texts = [answer(page, "1") for _ in range(5)]
    expect_saved(page)
    page.reload()
    expect(page.locator("#undo")).to_be_enabled()
    start_lemma(page)
    front = answer(page, "z", "z")
    expect(page.locator(".sense[aria-current]")).to_contain_text("Sens 1 de aboutir")
    assert answer(page, "2") == texts[3]
    assert answer(page, "n", "?", "Enter", "Enter") == texts[4]
    assert sentence(page) == front

    page.keyboard.press("h")
    assert_accessible(page)
    for stroke in ["ArrowDown"] * 4 + ["Enter"]:
        page.keyboard.press(stroke)
    assert answer(page, "3") == texts[0]
    assert sentence(page) == front
    expect_saved(page)
    assert current(ann) == dict(zip(texts, (THREE, ONE, ONE, TWO, ONE), strict=True))
    assert ann.assignments.get(label__comment="?").item.occurrence.sentence.text == texts[4]


def test_special_answers_skips_and_flags_by_keyboard_alone(page_for, staffed, ann):
    staffed(make_campaign(senses={"aboutir": 3}, per_lemma=4))
    page = open_workspace(page_for(ann))
    answer(page, "u", "m")
    assert_accessible(page)
    page.keyboard.type("Finir en pointe\no")
    skipped = answer(page, "s")
    answer(page, "f")
    assert_accessible(page)
    page.keyboard.type("3nfaire aboutir\n")

    expect(page.locator("#rest-title")).to_have_text("Only what you skipped is left")
    labels = Label.objects.order_by("pk")
    assert list(labels.values_list("answer", "unsure", "proposed_gloss")) == [
        ("MISSING_SENSE", True, "Finir en pointe"),
        ("OTHER_POS", False, ""),
    ]
    assert all(label.milliseconds is not None for label in labels)
    assert list(Flag.objects.values_list("reason", "comment")) == [("idiom", "faire aboutir")]
    page.get_by_role("button", name="Take back your skipped items (1)").press("Enter")
    assert sentence(page) == skipped


def test_keys_show_neighbours_and_ones_own_earlier_choices(page_for, staffed, ann, bea):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=3))
    label_all(campaign, bea, lambda item: 3)
    page = open_workspace(page_for(ann, color_scheme="dark"))
    first = answer(page, "2")
    second = answer(page, "v", "x")

    expect(page.locator("#senses .examples li")).to_have_text([f"your choice {first}"])
    expect(page.locator("#senses > li").nth(1)).to_contain_text(first)
    whole = "".join(f"La phrase {n} fait aboutir le projet." for n in range(3))
    expect(page.locator("#stage")).to_contain_text(first)
    assert "".join(page.locator("#stage").inner_text().split()) == whole.replace(" ", "")
    assert sentence(page) == second
    assert_accessible(page)


@pytest.mark.parametrize(
    ("name", "content", "text", "target", "reflexive"),
    [
        ("a.conllu", _CONLLU, "😀 Près du port, il s'est décidé.", "décidé", ["s'"]),
        ("a.data.xml", _TOKENISED, "Le chef du port (<b>) décide.", "décide", []),
    ],
    ids=["conllu", "tokenised"],
)
def test_a_sentence_is_shown_as_written_and_marked_exactly(
    page_for, staffed, ann, tmp_path, name, content, text, target, reflexive
):
    (tmp_path / name).write_text(content)
    corpus = store_corpus(Corpus(name="texts"), read_corpus(tmp_path / name))
    campaign = Campaign(name="verbs", inventory=make_inventory({"décider": 2}))
    create_campaign(campaign, [corpus], Sampling(), manager=None)
    staffed(campaign)
    Sense.objects.filter(number="2").update(pronominal=True, number="1a")

    page = open_workspace(page_for(ann))
    assert sentence(page) == text
    assert page.locator("#sentence mark").text_content() == target
    assert page.locator("#sentence .reflexive").all_text_contents() == reflexive
    expect(page.locator("#senses > li").nth(1)).to_contain_text("1a pronominal")


def test_reserved_is_told_from_done_and_paused(page_for, staffed, ann, bea):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=1, overlap=1))
    claim(campaign, bea)
    page = page_for(ann)
    page.clock.install()
    page.goto("/campaigns/verbs/label/")
    expect(page.locator("#rest-title")).to_have_text("The rest is reserved")

    set_status(campaign, Campaign.Status.PAUSED, actor=None)
    page.clock.fast_forward(11_000)
    expect(page.locator("#rest-title")).to_have_text("The campaign is paused")

    set_status(campaign, Campaign.Status.OPEN, actor=None)
    release_slots(campaign.assignments.all())
    page.clock.fast_forward(11_000)
    start_lemma(page)
    answer(page, "1")
    expect(page.locator("#rest-title")).to_have_text("All done")


def test_an_item_sent_back_says_why(page_for, staffed, ann, bea, judge):
    campaign = staffed(make_campaign(senses={"aboutir": 3}, per_lemma=1))
    label_all(campaign, ann)
    [slot] = label_all(campaign, bea, lambda item: 2)
    verdict = Verdict(action="send_back", reason="Mind the object.")
    decide(adjudicator=judge, item_id=slot.item_id, verdict=verdict)

    page = open_workspace(page_for(ann))
    expect(page.locator("#sent-back")).to_contain_text("Mind the object.")


def test_a_small_laptop_shows_the_sentence_and_eight_senses_at_once(page_for, staffed, ann):
    staffed(make_campaign(senses={"aboutir": 8}))
    page = open_workspace(page_for(ann, viewport={"width": 1366, "height": 650}))
    last = page.get_by_role("button", name="Other part of speech").bounding_box()
    assert last["y"] + last["height"] <= page.locator(".work-foot").bounding_box()["y"]

    answer(page, "o", "z")
    expect(page.locator("#revisiting")).to_contain_text("Other part of speech")
    assert_accessible(page)


def test_on_a_tablet_a_tap_labels_and_nothing_moves(page_for, staffed, ann):
    sentences = [("aboutir", "Il [aboutit]."), ("aboutir", "Très long, " * 150 + "il [aboutit].")]
    staffed(make_campaign(senses={"aboutir": 3}, sentences=sentences))
    page = page_for(ann, viewport={"width": 768, "height": 1024}, has_touch=True, is_mobile=True)
    page.goto("/campaigns/verbs/label/")
    page.get_by_role("button", name="Go to the sentences").tap()
    assert_accessible(page)

    places = []
    for _ in sentences:
        expect(page.locator("#sentence mark")).to_be_in_viewport(ratio=1)
        choice = page.get_by_role("button", name="Sens 2 de aboutir")
        places.append(choice.bounding_box())
        choice.tap()
        # A second tap any sooner is a double tap, which labels only once.
        page.wait_for_timeout(600)
    expect(page.locator("#rest-title")).to_have_text("All done")
    assert places[0] == places[1]
    assert set(current(ann).values()) == {TWO}
