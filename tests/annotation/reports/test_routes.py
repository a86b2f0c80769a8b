"""The agreement route and command, on campaigns and on files."""

import io

import pytest
from django.core.management import CommandError, call_command

from annotation.adjudication.decisions import Verdict, decide
from annotation.api.agreement import AgreementReportSerializer
from annotation.campaigns.members import add_member, finish_lemma
from annotation.models import Item, Role
from tests.builders import client_for, command, key, label, label_all, make_campaign, member


def report(user, query=""):
    return client_for(user).send("GET", f"campaigns/verbs/agreement/{query}")


def observed(user):
    return report(user).json()["overall"]["observed"]["value"]


def test_route_and_command_give_the_report_that_the_schema_describes(campaign, ann, bea, judge):
    label_all(campaign, ann, lambda item: 1 + item.rank % 2)
    label_all(campaign, bea, lambda item: 1 + item.rank % 3)
    served, printed = report(judge).json(), command("agreement", "verbs")
    assert AgreementReportSerializer(served).data == served
    assert (served.pop("hidden_lemmas"), printed.pop("notes")) == (0, {})
    assert served == printed
    assert served["overall"]["observed"]["value"] == 0.3
    assert served["pairs"][0]["annotators"] == ["ann", "bea"]


def test_the_route_is_closed_to_annotators_and_strangers(campaign, ann, stranger):
    assert [report(user).status_code for user in (ann, stranger, None)] == [403, 404, 401]


def test_a_higher_role_does_not_lift_blindness(campaign, ann, bea):
    add_member(campaign, ann, Role.MANAGER, actor=None)
    before = report(ann).json()
    label_all(campaign, ann)
    label_all(campaign, bea)
    assert report(ann).json() == before
    finish_lemma(member(campaign, ann), campaign.lemmas.get(name="juger"))
    after = report(ann).json()
    assert (list(after["lemmas"]), after["hidden_lemmas"]) == (["juger"], 1)


def test_a_revision_counts_until_a_send_back_and_a_decision_never(campaign, ann, bea, judge):
    label_all(campaign, ann)
    first, second, third, *_others = label_all(campaign, bea, lambda item: 2)
    label(bea, first, 1)
    assert observed(judge) == 0.1
    decide(adjudicator=judge, item_id=second.item_id, verdict=Verdict(action="send_back"))
    label(bea, second, 1)
    decide(adjudicator=judge, item_id=third.item_id, verdict=Verdict(answers=(key("aboutir", 1),)))
    assert observed(judge) == 0.1


def test_the_first_choice_counts_when_suggestions_come_after_it(staffed, ann, bea, judge):
    campaign = staffed(make_campaign(suggestions="after"))
    label_all(campaign, ann)
    for slot in label_all(campaign, bea, lambda item: 2):
        label(bea, slot, 1)
    assert observed(judge) == 0


def test_checks_training_and_dropped_items_stay_out(campaign, ann, bea, judge):
    label_all(campaign, ann)
    label_all(campaign, bea, lambda item: 2)
    campaign.items.filter(rank=3).update(purpose=Item.Purpose.CHECK)
    campaign.items.filter(rank=1).update(purpose=Item.Purpose.TRAINING)
    campaign.items.filter(rank=2).update(status=Item.Status.DROPPED)
    overall = report(judge).json()["overall"]
    assert (overall["items"], overall["left_out"]) == (7, 0)


@pytest.mark.parametrize("level", ["coarse", "other"])
def test_a_level_that_the_campaign_lacks_is_refused(campaign, judge, level):
    assert report(judge, f"?level={level}").status_code == 400


def test_a_file_needs_no_campaign(tmp_path):
    path = tmp_path / "labels.csv"
    rows = ["1;a;A;x", "1;a;B;y", "2;a;A;x", "2;a;B;x", "1;a;B;x", "3;a;B;"]
    path.write_text("\n".join(["Occurrence;Lemma;Annotator;Label", *rows]))
    result = command("agreement", "--file", path)
    assert result["overall"]["observed"]["value"] == 1
    assert list(result["notes"].values()) == [1, 1]
    output = io.StringIO()
    call_command("agreement", "--file", path, stdout=output)
    assert "1.000 [" in output.getvalue()
    assert "a: The answers never vary" in output.getvalue()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either"),
        (["verbs", "--file", "labels.csv"], "either"),
        (["--file", "absent.csv"], "absent.csv"),
        (["--file", "labels.csv", "--level", "coarse"], "needs a campaign"),
        (["verbs", "--report", "report.pdf"], ".html or .zip"),
        (["verbs", "--report", "absent/report.zip"], "could not be written"),
    ],
)
def test_the_command_says_what_is_wrong(campaign, arguments, words):
    with pytest.raises(CommandError, match=words):
        command("agreement", *arguments)
