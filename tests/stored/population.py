"""A site with rows in nearly every table, made of the demo's text and of simulated people."""

import csv
import tempfile
from pathlib import Path

from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.auth.models import Group, Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.accounts.invitations import issue_invitation
from annotation.accounts.users import create_account, issue_token, rename_account
from annotation.adjudication.decisions import Verdict, decide
from annotation.audits.creating import Plan, create_audit
from annotation.campaigns.dropping import set_lemma_dropped
from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.members import add_member, finish_lemma
from annotation.campaigns.renaming import rename
from annotation.campaigns.sampling import Sampling
from annotation.demo.loading import load_demo
from annotation.gold.releases import freeze
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import save_upload
from annotation.lab.arguments.parses import parse_missing
from annotation.lab.sorting.lines import start_sorting
from annotation.lab.sorting.steps import change
from annotation.labelling.flags import flag_item
from annotation.models import Campaign, Identity, Item, Role, Ruling
from annotation.quality.exercises import set_training
from annotation.revisions import drafting
from annotation.revisions.applying import apply_revision
from corpora.models import Sentence
from tests.annotation.suggestions.fakes import prepare
from tests.builders import claim, command, label, make_text_campaign, member
from tests.data import ROOT

PASSWORD = "a simulated password"
WAITING_CORPUS = "Uploaded before the backup"

_SENTENCES = ROOT / "annotation" / "demo" / "data" / "sentences.tsv"


def populate():
    """Return the token of simulated-annotator-2, who has work left. Needs the fake encoder."""
    load_demo()
    demo = Campaign.named("demo")
    manager = _manager(demo)
    first, second = (User.objects.get(username=f"simulated-annotator-{n}") for n in (1, 2))
    flag_item(annotator=second, assignment_id=claim(demo, second)[0].pk, reason="idiom")
    _send_back(demo, manager)
    freeze(demo, "v1", "Before the senses were revised.", actor=manager)
    _revise(demo, manager)
    finish_lemma(member(demo, first), demo.lemmas.get(name="jouer"))
    _train(demo, manager)
    _audit(demo, manager)
    _correct(Campaign.named("second"), manager)
    _read_a_text(first)
    _sort_lines(demo, manager)
    prepare(demo)
    parse_missing(Sentence.objects.filter(source="").order_by("pk")[:3], "fr_core_news_sm")
    command("sense_report", "demo", "--lemmas", "gagner")
    _queue_an_import(manager)
    return issue_token(second)


def _manager(demo):
    user = create_account("simulated-manager")
    # Few rounds, so that tests check it quickly.
    user.password = PBKDF2PasswordHasher().encode(PASSWORD, "simulatedsalt", iterations=1000)
    user.save()
    add_member(demo, user, Role.MANAGER, actor=None)
    group = Group.objects.create(name="simulated-group")
    permission = Permission.objects.get(codename="add_campaign")
    group.permissions.add(permission)
    user.groups.add(group)
    user.user_permissions.add(permission)
    LogEntry.objects.log_actions(user.pk, [group], ADDITION)
    Identity.objects.create(user=user, issuer="https://login.example", subject="simulated")
    issue_invitation(create_account("simulated-newcomer"), by=None)
    return user


def _send_back(demo, manager):
    item = demo.items.filter(status=Item.Status.DISPUTED).earliest("rank")
    verdict = Verdict(action=Ruling.Action.SEND_BACK, reason="Simulated: « à relire ».")
    decide(adjudicator=manager, item_id=item.pk, verdict=verdict)


def _revise(demo, manager):
    lemma = demo.lemmas.get(name="filer")
    # Retiring a sense that an adjudicator chose withdraws the decision.
    ruled = Ruling.objects.filter(item__lemma=lemma, action=Ruling.Action.DECIDE).first().answers
    keys = [sense.key for sense in lemma.senses() if sense.key not in ruled]
    for draft in (
        lambda lemma: drafting.draft_merge(lemma, keys[:2]),
        lambda lemma: drafting.draft_retirement(lemma, ruled[0]),
        lambda lemma: drafting.draft_grouping(lemma, {"Groupe simulé": keys[2:4]}),
    ):
        demo.refresh_from_db()
        apply_revision(member(demo, manager), draft(demo.lemmas.get(pk=lemma.pk)))
    demo.refresh_from_db()


def _train(demo, manager):
    second = Campaign(name="second", inventory=demo.inventory)
    create_campaign(second, list(demo.corpora.all()), Sampling(per_lemma=2), manager=manager)
    set_training(member(second, manager), member(demo, manager), size=3, pass_mark=50)


def _audit(demo, manager):
    keys = dict(demo.lemmas.get(name="gagner").senses().values_list("number", "key"))
    with _SENTENCES.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["lemma"] == "gagner"]
    tags = [{**row, "sense": keys[row["sense"]]} for row in rows if row["sense"] in keys]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tags.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, list(tags[0]))
            table.writeheader()
            table.writerows(tags)
        create_audit("audit", [path], demo.inventory, Plan("simulated", sample=5), manager=manager)


def _correct(campaign, manager):
    """Also gives it imported labels, and a system."""
    items = campaign.items.regular()
    rows = [(item.key, item.lemma.name, item.lemma.senses()[0].key) for item in items]
    with tempfile.TemporaryDirectory() as folder:
        table, keys = Path(folder, "labels.csv"), Path(folder, "first.key.txt")
        lines = (f"{item},{lemma},simulated-importee,{key}\n" for item, lemma, key in rows[:3])
        table.write_text("".join(["occurrence,lemma,annotator,label\n", *lines]), "utf-8")
        keys.write_text("".join(f"{item} {key}\n" for item, _lemma, key in rows), "utf-8")
        command("import_labels", campaign.name, table)
        command("import_predictions", campaign.name, keys, "--system", "first-sense")
    set_lemma_dropped(member(campaign, manager), campaign.lemmas.last().pk, dropped=True)
    rename_account(User.objects.get(username="simulated-importee"), "simulated-renamed")
    rename(campaign, "pilot", actor=manager)


def _read_a_text(annotator):
    campaign = make_text_campaign()
    add_member(campaign, annotator, Role.ANNOTATOR, actor=None)
    label(annotator, claim(campaign, annotator)[0], 1)


def _sort_lines(demo, manager):
    sorting, _is_new = start_sorting(demo.corpora.get(), "jouer", "VERB", actor=manager)
    change(sorting, 0, lambda state, key: state.named(key, "Un sens simulé.", [0, 1]))


def _queue_an_import(manager):
    start = b"".join(_SENTENCES.read_bytes().splitlines(keepends=True)[:4])
    upload = save_upload(manager, [SimpleUploadedFile("début.tsv", start)])
    parameters = {"upload": str(upload.pk), "name": WAITING_CORPUS, "source": "", "licence": ""}
    enqueue("import_corpus", parameters, requested_by=manager)
