import pytest

from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.dropping import set_draw_dropped, set_lemma_dropped
from annotation.campaigns.lifecycle import create_campaign, top_up
from annotation.campaigns.members import add_member
from annotation.campaigns.sampling import Sampling
from annotation.labelling.flags import drop_item, flag_item
from annotation.models import Campaign, Role
from annotation.revisions import drafting, undoing
from annotation.revisions.applying import apply_revision
from core.errors import ConflictError, PolysemeError
from tests.builders import claim, command, key, label, label_all, make_campaign, member
from tests.tabs import Tab, browser_of

PAGE = "/campaigns/verbs/dropping/"


def state(campaign):
    def answers(pk):
        slots = campaign.assignments.filter(item=pk)
        return sorted(answer or "" for answer in slots.values_list("label__answer", flat=True))

    columns = "pk", "status", "decision__kind", "decision__answers", "needs_review"
    return [(*row, answers(pk)) for pk, *row in campaign.items.order_by("pk").values_list(*columns)]


def work(campaign, ann, bea, judge):
    """On aboutir: agreement, a dispute, a decision, one against both labels, and one to review."""
    answers = (1, 1), (1, 2), (1, 2), (1, 1), (1, 2)
    slots = list(zip(claim(campaign, ann, 5), claim(campaign, bea, 5), strict=True))
    for (own, other), (one, two) in zip(slots, answers, strict=True):
        label(ann, own, one)
        label(bea, other, two)
    for (slot, _other), sense in zip(slots[2:], (2, 3, 1), strict=True):
        decide(adjudicator=judge, item_id=slot.item_id, verdict=Verdict((key("aboutir", sense),)))
    label(ann, slots[4][0], 3)
    return slots


DRAFTS = {
    "merge": lambda lemma: drafting.draft_merge(lemma, [key("aboutir", 1), key("aboutir", 2)]),
    "retire": lambda lemma: drafting.draft_retirement(lemma, key("aboutir", 3)),
    "undo": lambda lemma: undoing.draft_undo(lemma.revisions.last()),
}


def revise(campaign, boss, *steps):
    for step in steps:
        manager = member(campaign, boss)
        apply_revision(manager, DRAFTS[step](manager.campaign.lemmas.first()))


@pytest.mark.parametrize(
    ("before", "meanwhile"),
    [((), ()), ((), ("merge",)), ((), ("retire",)), (("retire",), ()), (("retire",), ("undo",))],
)
def test_a_lemma_comes_back_as_if_it_had_stayed(
    campaign, staffed, ann, bea, judge, boss, before, meanwhile
):
    twin, lemma = staffed(make_campaign("twin")), campaign.lemmas.first()
    for each in (campaign, twin):
        work(each, ann, bea, judge)
        revise(each, boss, *before)
    assert set_lemma_dropped(member(campaign, boss), lemma.pk, dropped=True) == 5
    assert {slot.item.lemma.name for slot in claim(campaign, ann, 10)} == {"juger"}
    for each in (campaign, twin):
        revise(each, boss, *meanwhile)
    assert set_lemma_dropped(member(campaign, boss), lemma.pk, dropped=False) == 5
    assert state(campaign) == state(twin)


def test_an_answer_that_arrives_meanwhile_counts_once_the_item_is_back(
    campaign, ann, bea, judge, boss
):
    slots = work(campaign, ann, bea, judge)
    page = Tab(browser_of(boss), PAGE).press("Drop")
    assert "10 items are dropped" in page.text
    for own, _other in slots[1:3]:
        assert label(ann, own, 2).why_not_counted == "dropped"
    assert "10 items are back" in page.press("Bring back").text
    assert [(row[1], row[3]) for row in state(campaign)[1:3]] == [
        ("unanimous", False),
        ("adjudicated", True),
    ]


def test_an_item_waits_for_everything_that_dropped_it(campaign, ann, bea, judge, boss):
    slot = work(campaign, ann, bea, judge)[2][0]
    before, manager = state(campaign), member(campaign, boss)
    flag_item(annotator=ann, assignment_id=slot.pk, reason="idiom")
    drop_item(manager, slot.item_id)
    assert set_lemma_dropped(manager, slot.item.lemma_id, dropped=True) == 4
    assert set_draw_dropped(manager, 1, dropped=True) == 5
    assert set_lemma_dropped(manager, slot.item.lemma_id, dropped=False) == 0
    assert set_draw_dropped(manager, 1, dropped=False) == 9
    assert "1 item is back" in Tab(browser_of(boss), PAGE).press("Bring back").text
    assert state(campaign) == before


def test_a_draw_made_by_mistake_leaves_room_for_the_right_one(
    campaign, staffed, ann, bea, boss, tmp_path
):
    corpora, small = (
        list(campaign.corpora.all()),
        Campaign(name="small", inventory=campaign.inventory),
    )
    create_campaign(small, corpora, Sampling(per_lemma=1), manager=None)
    manager = member(staffed(small), boss)

    def draw(**sampling):
        return top_up(
            Campaign.objects.get(pk=small.pk), corpora, Sampling(**sampling), actor=None
        ).items

    assert draw() == 8
    for user in (ann, bea):
        label_all(small, user)
    set_draw_dropped(manager, 2, dropped=True)
    set_lemma_dropped(manager, small.lemmas.last().pk, dropped=True)
    with pytest.raises(PolysemeError, match="were dropped"):
        draw(lemmas=["juger"])
    assert draw(per_lemma=3) == 2
    assert (small.items.count(), small.items.filter(status="decided").count()) == (10, 3)
    command("export", "small", "--format", "jsonl", "--out", tmp_path / "out")
    assert (tmp_path / "out" / "README.md").read_text().count("This draw was then dropped") == 1


def test_a_manager_who_labels_cannot_bring_a_lemma_back_over_a_revision(
    campaign, ann, bea, judge, boss, stranger
):
    for role in (Role.ANNOTATOR, Role.MANAGER):
        both = add_member(campaign, stranger, role, actor=None)
    lemma = work(campaign, ann, bea, judge)[0][0].item.lemma
    set_lemma_dropped(both, lemma.pk, dropped=True)
    revise(campaign, boss, "retire")
    with pytest.raises(ConflictError, match="You may still label aboutir"):
        set_lemma_dropped(both, lemma.pk, dropped=False)
