import pytest
from django.contrib.auth.models import Group, User
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import reverse

from annotation.campaigns.members import add_member
from annotation.demo.access import demo_link
from annotation.gold.releases import freeze
from annotation.jobs.queueing import enqueue
from annotation.jobs.uploads import save_upload
from annotation.lab.sorting.lines import start_sorting
from annotation.lab.sorting.steps import change
from annotation.labelling import team
from annotation.labelling.flags import flag_item
from annotation.models import LabelImport, Role
from annotation.revisions.applying import apply_revision
from annotation.revisions.drafting import draft_retirement
from annotation.rules.event_log import log_event
from tests.annotation.audits.builders import make_audit
from tests.annotation.systems.acts import predict
from tests.builders import claim, key, label, make_inventory, make_text_campaign, member

_BODIES = {
    "api:label": {"label": "OTHER_POS"},
    "api:decision": {"label": "OTHER_POS"},
    "api:flag": {"reason": "idiom"},
    "api:retraction": {"sequence": 1},
    "api:training-label": {"label": "OTHER_POS", "attempt": 1},
    "api:claims": {"count": 10},
    "api:member": {"roles": ["annotator"]},
    "gold-export": {"format": "jsonl", "labels": "on"},
}
_OF_AUDITS = "precision precision-report precision-csv precision-xlsx api:precision"
_OF_PASSAGES = "adjudicate-passage api:passage api:passage-finished"


class World:
    """A campaign with one of everything that a route can name."""

    def __init__(self, campaign, audit, story, ann, bea, boss):
        self.campaign = campaign
        manager = member(campaign, boss)
        juger = campaign.lemmas.get(name="juger")
        apply_revision(manager, draft_retirement(juger, key("juger", 4)))
        campaign.refresh_from_db()
        self.own_slots, self.colleagues_slots = claim(campaign, ann, 5), claim(campaign, bea, 7)
        for number, (own, other) in enumerate(
            zip(self.own_slots, self.colleagues_slots[:5], strict=True)
        ):
            label(ann, own, 1)
            label(bea, other, 1 if number else 2)
        flag_item(annotator=ann, assignment_id=self.own_slots[0].pk, reason="idiom")
        for name in ("tagger", "model"):
            predict(campaign, name, [2, 2, 1], lemma="aboutir")
        freeze(campaign, "v1", actor=boss)
        self.newcomer, link = team.invite(manager, "newcomer", Role.ANNOTATOR)
        item = self.own_slots[0].item
        table = SimpleUploadedFile("table.csv", b"occurrence,lemma,annotator,label\n")
        job = enqueue("export", {}, requested_by=boss, campaign=campaign)
        event = log_event(campaign, boss, "labels_imported", file="table.csv", labels=0)
        imported = LabelImport.objects.create(event=event, labels=[])
        sorting, _new = start_sorting(item.occurrence.corpus, "aboutir", "VERB", actor=boss)
        change(sorting, 0, lambda state, key: state.named(key, "Réussir.", [0, 1]))
        self._shared = {
            "name": campaign.name,
            "pk": item.lemma_id,
            "lemma_id": item.lemma_id,
            "inventory_id": make_inventory({"aboutir": 3, "juger": 4}, "newer").pk,
            "upload_id": save_upload(boss, [table]).pk,
            "job_id": job.pk,
            "release": "v1",
            "system": "tagger",
            "system_id": campaign.systems.first().pk,
            "number": 1,
            "username": "bea",
            "kind": "lemmas",
            "secret": link.split("/")[-2],
            "id": ann.pk,
            "user_id": ann.pk,
            "token_id": 0,
            "object_id": Group.objects.create(pk=ann.pk, name="group").pk,
            "content_type_id": ContentType.objects.get_for_model(User).pk,
            "app_label": "auth",
            "topic": "managers",
            "picture": "labelling",
        }
        self._particular = [
            (
                "api:label api:neighbours api:expressions api:skip api:flag api:retraction",
                "pk",
                self.own_slots[0].pk,
            ),
            ("api:decision api:evidence flags-mend flags-drop flags-keep", "pk", item.pk),
            ("api:explanation", "pk", self.own_slots[0].pk),
            ("dropping-item gold-item", "pk", item.pk),
            ("import-labels-undo", "pk", imported.pk),
            ("job job-progress job-cancel api:job", "pk", job.pk),
            (
                "members-invitation members-roles members-work quality-excuse",
                "pk",
                member(campaign, self.newcomer).pk,
            ),
            ("inventories-entry inventories-download", "pk", campaign.inventory.entries.first().pk),
            ("inventories-entry inventories-download", "name", campaign.inventory.name),
            ("inventories-sorting", "pk", sorting.pk),
            (_OF_AUDITS, "name", audit.name),
            (_OF_PASSAGES, "name", story.name),
            (_OF_PASSAGES, "pk", story.units.last().pk),
            ("api:objection", "pk", story.items.filter(lemma__name="dormir").last().pk),
            ("demo", "secret", demo_link().split("/")[-2]),
        ]

    def url(self, route, arguments):
        own = {name: value for routes, name, value in self._particular if route in routes.split()}
        path = reverse(route, kwargs={name: (self._shared | own)[name] for name in arguments})
        path += "?lemma=aboutir" * route.startswith("gold-items")
        return path + {"gold-comparison": "?old=v1&new=v1"}.get(route, "")

    def call(self, client, method, route, arguments):
        """Make the request, and undo whatever it did."""
        url, body, cookies = (
            self.url(route, arguments),
            _BODIES.get(route, {}),
            {n: m.value for n, m in client.cookies.items()},
        )
        with transaction.atomic():
            if route.startswith("api:"):
                response = client.send(method, url.removeprefix("/api/v1/"), body)
            else:
                response = client.get(url) if method == "GET" else client.post(url, body)
            response.body = response.getvalue()
            transaction.set_rollback(True)
        client.cookies.load(cookies)
        return response


@pytest.fixture
def both(campaign):
    """A manager who also annotates."""
    user = User.objects.create_user("both")
    for role in (Role.ANNOTATOR, Role.MANAGER):
        add_member(campaign, user, role, actor=None)
    return user


@pytest.fixture
def world(campaign, staffed, ann, bea, boss, both):
    story = campaign if campaign.by_text else staffed(make_text_campaign())
    return World(campaign, staffed(make_audit()), story, ann, bea, boss)


@pytest.fixture
def cast(ann, boss, root):
    """Each page is opened by the first of these whom it is for."""
    return {"anonymous": None, "boss": boss, "ann": ann, "admin": root}
