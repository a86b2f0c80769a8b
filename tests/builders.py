"""Small inventories, corpora and campaigns, and the acts that most tests need."""

import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.core.management import call_command
from django.db import connection
from django.test import Client

from annotation.campaigns.lifecycle import create_campaign
from annotation.campaigns.sampling import Sampling
from annotation.jobs.running import run_chunk
from annotation.labelling.claims import claim_assignments
from annotation.labelling.labels import Answer, record_label
from annotation.models import Campaign, Job
from annotation.rules.policies import member_of
from corpora.formats.records import OccurrenceRecord, SentenceRecord
from corpora.importing import store_corpus
from corpora.models import Corpus
from senses.formats.records import EntryRecord, ExampleRecord, SenseRecord
from senses.importing import store_inventory
from senses.models import Inventory


def key(lemma, number):
    return f"__ws_{number}_{lemma}__verb__1"


def make_inventory(sense_counts, name="dictionary"):
    """`sense_counts` maps each verb to its number of senses."""

    def sense(lemma, n):
        example = ExampleRecord(f"Il faut {lemma} au sens {n}.", 8, 8 + len(lemma))
        return SenseRecord(key(lemma, n), str(n), f"Sens {n} de {lemma}.", examples=(example,))

    entries = [
        EntryRecord(lemma, "VERB", tuple(sense(lemma, n + 1) for n in range(count)), language="fr")
        for lemma, count in sense_counts.items()
    ]
    return store_inventory(Inventory(name=name), entries)


def make_corpus(sentences, name="texts"):
    """`sentences` are (lemma, text) pairs, with the target in [brackets]."""

    def record(lemma, text):
        before, target, after = re.fullmatch(r"(.*?)\[(.*?)\](.*)", text, re.S).groups()
        occurrence = OccurrenceRecord(lemma, "VERB", len(before), len(before + target))
        return SentenceRecord(before + target + after, (occurrence,))

    return store_corpus(Corpus(name=name, language="fr"), (record(*pair) for pair in sentences))


def make_campaign(name="verbs", *, senses=None, per_lemma=5, sentences=None, **rules):
    """A campaign with no members. `rules` are fields of Campaign."""
    senses = senses or {"aboutir": 3, "juger": 4}
    sentences = sentences or [
        (lemma, f"La phrase {n} fait [{lemma}] le projet.")
        for lemma in senses
        for n in range(per_lemma)
    ]
    campaign = Campaign(name=name, inventory=make_inventory(senses, name), **rules)
    create_campaign(campaign, [make_corpus(sentences, name)], Sampling(), manager=None)
    return campaign


def make_text(documents, name="texts"):
    """`documents` maps each name to its sentences, whose targets are lemmas in [brackets]."""

    def record(document, marked):
        found = enumerate(re.finditer(r"\[(.*?)\]", marked))
        spans = [(m[1], "VERB", m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in found]
        occurrences = tuple(OccurrenceRecord(*span) for span in spans)
        return SentenceRecord(re.sub(r"[][]", "", marked), occurrences, document=document)

    records = (record(title, text) for title, texts in documents.items() for text in texts)
    return store_corpus(Corpus(name=name, language="fr"), records)


STORY = {
    "one": ["Il faut [juger], [dormir] et [aboutir].", "Rien ici.", "Puis [juger] encore."],
    "two": ["On va [aboutir] sans [dormir].", "Reste à [juger]."],
}


def make_text_campaign(name="story", documents=STORY, **rules):
    """In reading order, with no members. `dormir` has one sense."""
    inventory = make_inventory({"aboutir": 3, "dormir": 1, "juger": 4}, name)
    campaign = Campaign(name=name, inventory=inventory, **rules)
    create_campaign(campaign, [make_text(documents, name)], Sampling(order="text"), manager=None)
    return campaign


def member(campaign, user):
    return member_of(user, campaign.name, None)


def claim(campaign, user, count=1):
    return claim_assignments(member(campaign, user), count)


def label(user, assignment, answer, **details):
    """`answer` is a sense's number, a key or a special answer."""
    if isinstance(answer, int):
        answer = key(assignment.item.lemma.lemma, answer)
    return record_label(
        annotator=user, assignment_id=assignment.pk, answer=Answer(answer, **details)
    )


def label_all(campaign, user, choose=lambda item: 1):
    """Label everything on offer, and return the assignments."""
    done = []
    while assignments := claim(campaign, user, 100):
        for assignment in assignments:
            label(user, assignment, choose(assignment.item))
        done += assignments
    return done


class _JsonClient(Client):
    def send(self, method, path, body=None):
        """Call a route under /api/v1/."""
        data = "" if body is None else json.dumps(body)
        return self.generic(method, f"/api/v1/{path}", data, content_type="application/json")


def client_for(user):
    client = _JsonClient()
    if user:
        client.force_login(user)
    return client


def command(*arguments):
    """Run a command with --json, and return what it printed."""
    output = io.StringIO()
    call_command(*map(str, arguments), "--json", stdout=output)
    return json.loads(output.getvalue())


def run_jobs(*kinds):
    """Do a worker's part in this process, for jobs of these kinds or of all."""
    jobs = Job.objects.filter(kind__in=kinds) if kinds else Job.objects.all()
    while job := jobs.due().order_by("pk").first():
        run_chunk(job.pk)


def elsewhere(act):
    """Start it in a thread, on a connection of its own, and return its future."""

    def in_thread():
        with closing(connection):
            return act()

    return ThreadPoolExecutor(1).submit(in_thread)
