import re

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import connection

from annotation.accounts.invitations import renew_invitation
from annotation.accounts.users import issue_token, token_owner
from annotation.adjudication.decisions import Verdict, decide
from annotation.campaigns.members import add_member
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import save_upload
from annotation.labelling.flags import flag_item
from annotation.models import Event, Identity, Job, LoginAttempt, Role, Upload
from annotation.rules.event_log import log_event
from annotation.site.erasing import erase_account
from tests.annotation.accounts.test_invitations import works
from tests.builders import claim, client_for, command, key, label, label_all, member, run_jobs
from tests.corpora.samples import webanno_tsv, write


def tables_matching(pattern):
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if pattern.search(str(cursor.fetchall())):
                found.add(table)
    return found


@pytest.fixture
def zoe(campaign):
    user = User.objects.create_user("Zoé_Kerbrat", password="hers")
    add_member(campaign, user, Role.ANNOTATOR, actor=None)
    return user


def import_table(campaign, boss, annotator, answer):
    item = campaign.items.last()
    table = f"occurrence,lemma,annotator,label\n{item.key},juger,{annotator},{answer}\n"
    upload = save_upload(boss, [SimpleUploadedFile("labels_zoé-kerbrat.csv", table.encode())])
    enqueue("import_labels", {"upload": str(upload.pk)}, requested_by=boss, campaign=campaign)
    run_jobs("import_labels")


def test_the_name_is_nowhere_in_the_database(campaign, zoe, boss, root):
    traces = re.compile("kerbrat|zk@example", re.IGNORECASE)
    administrator = client_for(root)
    details = {"last_name": "Kerbrat", "email": "zk@example.org", "is_active": "on"}
    administrator.post(f"/admin/auth/user/{zoe.pk}/change/", details)
    slot = claim(campaign, zoe)[0]
    label(zoe, slot, 1)
    flag_item(annotator=zoe, assignment_id=slot.pk, reason="idiom")
    import_table(campaign, boss, "Zoé Kerbrat", key("juger", 1))
    import_table(campaign, boss, "Zoé Kerbrat", "no such sense")
    enqueue("freeze", {"name": "v1", "notes": "Thanks, Zoé Kerbrat."}, requested_by=boss)
    issue_token(zoe, "Kerbrat's laptop")
    Identity.objects.create(user=zoe, issuer="https://id.example", subject="zkerbrat")
    client_for(None).post("/login/", {"username": zoe.username, "password": "a guess"})
    files = Upload.objects.first().files
    assert tables_matching(traces) == {
        *("auth_user", "django_admin_log", "annotation_job", "annotation_event"),
        *("annotation_upload", "annotation_apitoken", "annotation_identity"),
    }

    page = administrator.post(f"/accounts/{zoe.pk}/erase/", {"name": "zoé_kerbrat"}, follow=True)

    assert "The account is erased" in page.text
    assert tables_matching(traces) == set()
    assert not LoginAttempt.objects.exists()
    assert not default_storage.exists(files[0])
    assert "erased-" in client_for(boss).get("/campaigns/verbs/audit-log/").text


def test_an_annotator_of_an_imported_project_leaves_no_name(db, tmp_path):
    path = write(tmp_path, "kerbrat.tsv", webanno_tsv([("Jugea", "*", "j1")]))
    command("import_webanno", path, "--name", "moved", "--feature", "value")
    assert command("erase_account", "kerbrat", "--yes")["labels"] == 1
    assert tables_matching(re.compile("kerbrat")) == set()


def test_agreement_and_gold_do_not_change(campaign, zoe, ann, bea, judge, tmp_path):
    for slot in claim(campaign, bea, 4):
        label(bea, slot, 1 + slot.item.rank % 2)
    label_all(campaign, zoe, lambda item: 1 + item.rank % 3)
    label_all(campaign, ann, lambda item: 1 + item.rank % 2)
    dispute = campaign.items.filter(status="disputed").first()
    decide(adjudicator=judge, item_id=dispute.pk, verdict=Verdict((key(dispute.lemma.lemma, 1),)))

    def results(folder):
        command("export", "verbs", "--format", "jsonl", "--labels", "--out", tmp_path / folder)
        report = command("agreement", "verbs")
        gold = (tmp_path / folder / "verbs.jsonl").read_text()
        return gold, report["overall"], report["pooled"], report["lemmas"]

    before = results("before")
    for user in (zoe, judge):
        erase_account(user, actor=None)
    assert results("after") == before


def test_every_way_in_dies_and_held_items_return(campaign, zoe, ann, bea, boss):
    held = claim(campaign, zoe, 10)
    claim(campaign, ann, 10)
    assert not claim(campaign, bea)
    browser, token, link = client_for(zoe), issue_token(zoe), renew_invitation(zoe, by=None)
    job = enqueue("export", {}, requested_by=zoe, campaign=campaign)
    colleague = client_for(ann)

    pseudonym = erase_account(zoe, actor=None)

    assert Session.objects.get().pk == colleague.session.session_key
    assert browser.get("/").status_code == 302
    assert token_owner(token) is None
    assert not works(link)
    assert Job.objects.get(pk=job.pk).status == Job.Status.CANCELLED
    assert {slot.pk for slot in claim(campaign, bea, 10)} == {slot.pk for slot in held}
    for again in (("reset_password",), ("add_member", "verbs", "--role", "annotator")):
        with pytest.raises(CommandError, match="switched off or erased"):
            command(*again, pseudonym)


def test_a_name_that_is_also_a_word_changes_nothing_else(campaign, boss):
    log_event(campaign, boss, "lemma_finished", lemma="juger", file="préjuger.csv")
    job = enqueue("import_labels", {"name": "juger"}, requested_by=boss)
    Job.objects.filter(pk=job.pk).update(report={"annotators": ["juger", "juger.b"]})
    pseudonym = erase_account(User.objects.create_user("juger"), actor=None)
    job.refresh_from_db()
    assert Event.objects.last().details == {"lemma": "juger", "file": "préjuger.csv"}
    assert job.parameters == {"name": "juger"}
    assert job.report == {"annotators": [pseudonym, "juger.b"]}


def test_a_last_manager_can_be_erased_and_a_last_administrator_cannot(campaign, boss, root):
    erase_account(boss, actor=root)
    assert client_for(root).post("/campaigns/verbs/join/").status_code == 302
    assert member(campaign, root).is_manager
    with pytest.raises(CommandError, match="at least one administrator"):
        command("erase_account", "root", "--yes")


def test_erasing_needs_a_confirmation(ann, root):
    with pytest.raises(CommandError, match="--yes"):
        command("erase_account", "ann")
    client_for(root).post(f"/accounts/{ann.pk}/erase/", {"name": "bea"})
    assert User.objects.get(pk=ann.pk).username == "ann"
