from annotation.campaigns.lifecycle import set_status
from annotation.campaigns.members import add_member
from annotation.models import Campaign, Role
from tests.builders import claim, client_for, label_all
from tests.tabs import Tab

PAGE = "/campaigns/verbs/"


def test_annotators_are_asked_for_only_while_labels_are_wanted(campaign, ann, bea, boss):
    label_all(campaign, ann)
    campaign.members.filter(user=ann).update(is_annotator=False)
    assert "needs 1 more annotator" in client_for(boss).get(PAGE).text
    label_all(campaign, bea)
    assert "more annotator" not in client_for(boss).get(PAGE).text


def test_an_overlap_that_no_item_has_asks_for_nobody(campaign, ann, bea, boss):
    label_all(campaign, ann)
    saved = Tab(client_for(boss), PAGE + "rules/").press("Change the rules", overlap="3")
    assert "present ones keep their rules" in saved.text
    assert "more annotator" not in client_for(boss).get(PAGE).text


def test_annotators_are_told_that_a_campaign_is_archived(campaign, ann, boss):
    assert "is archived" not in client_for(ann).get(PAGE + "label/").text
    Tab(client_for(boss), PAGE + "rules/").press("Archive")
    assert "is archived" in client_for(ann).get(PAGE + "label/").text


def test_a_manager_hears_of_missing_senses_and_flags_unless_blind(campaign, ann, bea, boss):
    first, second = claim(campaign, ann, 2)
    annotator = client_for(ann)
    annotator.send("PUT", f"assignments/{first.pk}/label/", {"label": "MISSING_SENSE"})
    annotator.send("PUT", f"assignments/{second.pk}/flag/", {"reason": "idiom"})
    notices = ["missing for 1 item", "1 item is flagged"]
    assert [notice in client_for(boss).get(PAGE).text for notice in notices] == [True, True]
    add_member(campaign, bea, Role.MANAGER, actor=boss)
    assert [notice in client_for(bea).get(PAGE).text for notice in notices] == [False, False]


def test_each_person_is_told_what_to_do_next(campaign, ann, bea, judge, boss):
    def first_step(user):
        step = client_for(user).get(PAGE).context["steps"][0]
        return step.route or step.reason

    assert list(map(first_step, (ann, judge, boss))) == ["label", "agreement", "guidelines"]
    set_status(campaign, Campaign.Status.PAUSED, actor=boss)
    assert ("paused" in first_step(ann), first_step(boss)) == (True, "rules")
    set_status(campaign, Campaign.Status.OPEN, actor=boss)

    label_all(campaign, ann)
    odd = campaign.items.first()
    label_all(campaign, bea, lambda item: 1 + (item == odd))
    assert "nothing left" in first_step(ann)
    assert list(map(first_step, (judge, boss))) == ["adjudicate", "adjudicate"]
    add_member(campaign, bea, Role.ADJUDICATOR, actor=boss)
    assert first_step(bea) == "label-lemmas"

    client_for(judge).send("PUT", f"items/{odd.pk}/decision/", {"label": "OTHER_POS"})
    assert first_step(boss) == "gold"


def test_manage_is_grouped_and_only_for_managers(campaign, judge, boss):
    groups = Tab(client_for(boss), PAGE).page.xpath("//nav//*[@role='group']")
    assert {"Members", "Activity log"} <= set(groups[0].xpath("a/text()"))
    assert all(1 < len(group.xpath("a")) <= 6 for group in groups)
    assert "Manage" not in Tab(client_for(judge), PAGE).text
