import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.campaigns.members import add_member
from annotation.importing.undoing import undo_import
from annotation.models import Label, Role
from core.errors import ConflictError
from tests.annotation.importing.stories import Story, table
from tests.builders import command, key, make_campaign, run_jobs
from tests.tabs import Tab, browser_of

IMPORTS = "/campaigns/verbs/import-labels/"


@pytest.mark.parametrize(
    "story",
    [
        "table marie=1, wrong marei=1, undo",
        "wrong x=1 y=2 z=3, undo",
        "rules 3 shown, wrong x=1 y=1, undo",
        "say ann 1, say bea 1, wrong x=2, undo",
        "say ann 1, say bea 2, decide 1, wrong x=2, undo",
        "say ann 1, say bea 2, decide 1, wrong x=2, say ann 3, undo",
        "table x=1 y=1, wrong x=2, undo",
        "wrong x=1 y=1, table x=2, undo",
        "wrong marei=1 paul=2, table marie=1 paul=2, undo",
        "hold ann, wrong x=1 y=1, say ann 2, undo",
        "hold ann, wrong ann=1, say ann 2, undo",
        "rules 2 after, hold ann, wrong ann=1, say ann 2, say ann 3, undo",
        "wrong x=1, say ann 1, undo",
        "table x=2, wrong x=3 y=1, merge, undo",
        "table x=1, wrong x=3 y=3, retire, undo",
        "table x=3, wrong x=1, retire, undo",
        "say ann 1, say bea 2, decide 1, wrong x=2, drop yes, undo, drop no",
        "wrong x=1, rules 3 off, undo",
    ],
)
def test_all_is_as_if_the_import_had_never_come(campaign, staffed, tmp_path, story):
    acts, twin = story.split(", "), staffed(make_campaign("twin"))
    without = [act for act in acts if not act.startswith(("wrong", "undo"))]
    assert Story(campaign, tmp_path).play(acts) == Story(twin, tmp_path).play(without)


def test_a_decision_taken_since_stays_and_is_reviewed(campaign, tmp_path):
    _slots, _status, gold, review, _lone = Story(campaign, tmp_path).play(
        ["wrong x=1 y=2", "decide 2", "undo", "undo"]
    )
    assert (gold, review) == (("adjudicated", [key("aboutir", 2)]), True)
    assert (Label.objects.count(), Label._base_manager.count()) == (0, 2)


def test_a_manager_who_labels_the_lemma_cannot_undo(campaign, stranger, tmp_path):
    for role in (Role.ANNOTATOR, Role.MANAGER):
        both = add_member(campaign, stranger, role, actor=None)
    (story := Story(campaign, tmp_path)).play(["wrong x=1"])
    with pytest.raises(ConflictError, match="You may still label aboutir"):
        undo_import(both, story.mistake)


def preview(campaign, boss, **answers):
    file = SimpleUploadedFile("labels.csv", table(campaign.items.first(), answers).encode())
    return Tab(browser_of(boss), IMPORTS).press("Upload and preview", files=file)


def send(page, **accounts):
    fields = {
        label.text: label.get("for").removeprefix("id_")
        for label in page.page.iter("label")
        if label.get("for")
    }
    page.press("Import", **{fields[name]: account for name, account in accounts.items()})
    run_jobs("import_labels")
    return sorted(Label.objects.values_list("annotator__username", flat=True))


def test_the_page_says_whose_labels_they_are_and_undoes_them(campaign, boss, root):
    page = preview(campaign, boss, root=1, Ann=1, marei=2, marie=2)
    assert page.page.xpath("//option[@selected][contains(., '(')]/text()")[-4:] == [
        "ann (in your team)",
        "marei (new account)",
        "marie (new account)",
        "root-2 (new account)",
    ]
    assert "Someone outside your team has the account “root”" in page.text
    assert send(page, marei="marie") == ["ann", "marie", "root-2"]
    assert send(preview(campaign, boss, root=1)) == ["ann", "marie", "root-2"]

    asking = Tab(browser_of(boss), IMPORTS).page.xpath("//a[.='Undo the import']/@href")[0]
    job = Tab(browser_of(boss), asking).press("Undo the import")
    run_jobs("undo_import")
    assert "3 labels no longer count" in Tab(job.client, job.address).text
    assert send(preview(campaign, boss, root=1, marie=2), root="root") == ["marie", "root"]


def test_the_page_asks_whether_a_new_name_misspells_a_teammates(campaign, boss):
    text = preview(campaign, boss, Béa=1, ann=1, marie=2).text
    assert "Is this “bea”?" in text
    assert text.count("Is this “") == 1


def test_the_command_keeps_names_unless_it_is_told_otherwise(campaign, root, tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text(table(campaign.items.first(), {"root": 1, "Marie D": 2}))
    for pair, refusal in (("Marie D=root", "they disagree"), ("Marie=ann", "No annotator")):
        with pytest.raises(CommandError, match=refusal):
            command("import_labels", "verbs", path, "--account", pair)
    report = command("import_labels", "verbs", path, "--account", "Marie D=Ann")
    assert report["accounts"] == {"Marie D": "ann", "root": "root"}
