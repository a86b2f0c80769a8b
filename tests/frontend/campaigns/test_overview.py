from annotation.campaigns.members import add_member
from annotation.models import Role
from tests.builders import claim, client_for, label_all

PAGE = "/campaigns/verbs/"


def test_annotators_are_asked_for_only_while_labels_are_wanted(campaign, ann, bea, boss):
    label_all(campaign, ann)
    campaign.members.filter(user=ann).update(is_annotator=False)
    assert "needs 1 more annotator" in client_for(boss).get(PAGE).text
    label_all(campaign, bea)
    assert "more annotator" not in client_for(boss).get(PAGE).text


def test_a_manager_hears_of_missing_senses_and_flags_unless_blind(campaign, ann, bea, boss):
    first, second = claim(campaign, ann, 2)
    annotator = client_for(ann)
    annotator.send("PUT", f"assignments/{first.pk}/label/", {"label": "MISSING_SENSE"})
    annotator.send("PUT", f"assignments/{second.pk}/flag/", {"reason": "idiom"})
    notices = ["missing for 1 item", "1 item is flagged"]
    assert [notice in client_for(boss).get(PAGE).text for notice in notices] == [True, True]
    add_member(campaign, bea, Role.MANAGER, actor=boss)
    assert [notice in client_for(bea).get(PAGE).text for notice in notices] == [False, False]
