"""Two processes that stage one name. Threads stand for them: each has its own locks."""

import threading
from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.db import connection

from annotation.importing.assembly import staging_together
from annotation.models import Campaign
from annotation.site.operation import leftovers, site_checks
from core.errors import ConflictError
from core.staging import staging
from corpora.formats.records import SentenceRecord
from corpora.importing import write_sentences
from corpora.models import Corpus, Sentence
from senses.models import Inventory
from tests.annotation.jobs.test_jobs import after_running, import_job
from tests.builders import command, make_campaign, make_corpus, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def import_under_way(name, together=False):
    """Another import has written its 50 sentences, and ends with the block."""
    written, resumed = threading.Event(), threading.Event()

    def fill(corpus):
        write_sentences(corpus, [SentenceRecord(f"Phrase {n}.", ()) for n in range(50)])
        written.set()
        resumed.wait()

    def run():
        try:
            if together:
                with staging_together(name) as staged:
                    fill(staged.enter_context(staging(Corpus(name=name))))
            else:
                with staging(Corpus(name=name)) as corpus:
                    fill(corpus)
        finally:
            written.set()
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    written.wait()
    try:
        yield
    finally:
        resumed.set()
        thread.join()


@pytest.mark.parametrize("together", [False, True])
def test_a_second_import_of_a_name_leaves_the_first_whole(together):
    with import_under_way("texts", together):
        with pytest.raises(ConflictError, match="being imported"):
            make_corpus([("voir", "Je [vois].")], "texts")
        with pytest.raises(ConflictError), staging_together("texts"):
            pass
        make_corpus([("voir", "Je [vois].")], "others")
    assert Corpus.objects.get(name="texts").sentences.count() == 50


def test_a_job_waits_for_the_import_that_has_its_name(ann):
    with import_under_way("c"):
        job = after_running(import_job(ann))
        assert (job.status, job.attempts) == ("running", 0)
        assert "being imported" in job.error


def test_a_collection_whose_row_is_gone_is_not_published_empty():
    with pytest.raises(Exception, match="did not affect"), staging(Corpus(name="texts")):
        Corpus._base_manager.all().delete()
    assert not Corpus._base_manager.exists()


def test_leftovers_are_named_and_swept_and_a_live_import_is_spared():
    make_campaign("killed")
    for model in (Campaign, Corpus, Inventory):
        model.objects.update(ready=False)
    with import_under_way("texts"):
        assert site_checks.check_leftovers().found.endswith(
            ": campaign “killed”, corpus “killed”, inventory “killed”"
        )
        leftovers.request_sweep()
        run_jobs("sweep")
        assert site_checks.check_leftovers().found == "none"
    assert not Inventory._base_manager.exists()
    assert Sentence.objects.count() == Corpus.objects.get().sentences.count() == 50


def test_delete_finds_a_leftover_by_its_name():
    make_corpus([("voir", "Je [vois].")], "killed")
    Corpus.objects.update(ready=False)
    assert command("delete", "corpus", "killed", "--yes")["deleted"] == "killed"
    assert not Sentence.objects.exists()
    with import_under_way("texts"), pytest.raises(CommandError):
        command("delete", "corpus", "texts", "--yes")
    assert Sentence.objects.count() == 50
