from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.utils import timezone

from annotation.jobs import queueing, running
from annotation.jobs.kinds import KINDS, Kind
from annotation.jobs.queueing import cancel, enqueue, resend_due_jobs
from annotation.jobs.running import RetryLaterError, progress_of, renew_leases, run_chunk
from annotation.jobs.uploads import delete_old_uploads, save_upload, upload_paths
from annotation.models import Job, Upload, Worker
from core.errors import PolysemeError
from corpora.models import Corpus, Sentence
from tests.builders import client_for, run_jobs

TABLE = "occurrence,lemma,pos,text,target\n1,voir,VERB,Je vois.,vois\n"


def count_to_three(job):
    job.state["count"] = job.state.get("count", 0) + 1
    progress_of(job)(job.state["count"], 3)
    return job.state if job.state["count"] == 3 else None


def go_wrong(job):
    raise {
        "refusal": PolysemeError("The cause."),
        "bug": KeyError("a secret"),
        "later": RetryLaterError("Not yet.", timedelta(minutes=1)),
        "outage": OperationalError("connection refused"),
    }[job.parameters["how"]]


def get_overtaken(job):
    """While the first worker is cut off, a second ends one chunk and starts the next."""
    if job.attempts > 1:
        job.state["by"] = "the second"
        return None
    Job.objects.update(available_at=timezone.now())
    run_chunk(job.pk)
    running._take(job.pk)
    lease = Job.objects.get().available_at
    renew_leases()
    assert Job.objects.get().available_at == lease
    if job.parameters["ending"] == "progress":
        progress_of(job)(1, 2)
    if job.parameters["ending"] == "refusal":
        raise PolysemeError("Its rows were cleared away by the second worker.")
    return None if job.parameters["ending"] == "chunk" else {"by": "the first"}


@pytest.fixture(autouse=True)
def _kinds(db, monkeypatch):
    for handler in ("count_to_three", "go_wrong", "get_overtaken"):
        monkeypatch.setitem(KINDS, handler, Kind(handler, f"{__name__}.{handler}"))


def after_running(job):
    run_jobs()
    job.refresh_from_db()
    return job


def import_job(user, text=TABLE):
    upload = save_upload(user, [SimpleUploadedFile("mes phrases.csv", text.encode())])
    parameters = {"upload": str(upload.pk), "name": "c", "source": "", "licence": ""}
    return enqueue("import_corpus", parameters, requested_by=user)


def test_a_job_runs_chunk_by_chunk_and_a_second_message_changes_nothing():
    job = after_running(enqueue("count_to_three", {}, requested_by=None))
    run_chunk(job.pk)
    assert (after_running(job).status, job.report, job.done) == ("done", {"count": 3}, 3)


def test_a_job_that_was_sent_again_while_it_waited_gets_no_extra_turn(monkeypatch):
    queue = []
    monkeypatch.setattr("celery.Celery.send_task", lambda *call, **_: queue.append(call[-1]))
    first = enqueue("count_to_three", {}, requested_by=None)
    for _ in range(3):
        resend_due_jobs(unsent_for=timedelta(0))
    second = enqueue("count_to_three", {}, requested_by=None)
    queueing.wake_worker(second)

    while not Job.objects.get(pk=second.pk).done:
        run_chunk(*queue.pop(0))
    assert Job.objects.get(pk=first.pk).done == 1
    while queue:
        run_chunk(*queue.pop(0))
    assert not Job.objects.unfinished().exists()


def test_waiting_jobs_with_one_key_are_one_job():
    first, second = (enqueue("count_to_three", {}, requested_by=None, key="k") for _ in range(2))
    assert first == second
    run_chunk(first.pk)
    assert enqueue("count_to_three", {}, requested_by=None, key="k") != first


def test_a_dead_workers_job_is_sent_again_once_its_lease_is_over(monkeypatch):
    job, woken = enqueue("count_to_three", {}, requested_by=None), []
    monkeypatch.setattr(queueing, "wake_worker", woken.append)
    for lease, expected in ((timedelta(seconds=9), []), (timedelta(seconds=-1), [job])):
        Job.objects.update(status="running", attempts=1, available_at=timezone.now() + lease)
        resend_due_jobs(unsent_for=timedelta(0))
        assert woken == expected
    assert after_running(job).status == "done"


@pytest.mark.parametrize("ending", ["progress", "refusal", "chunk", "report"])
def test_a_worker_that_was_taken_for_dead_leaves_the_job_to_the_next(ending, caplog):
    job = enqueue("get_overtaken", {"ending": ending}, requested_by=None)
    run_chunk(job.pk)
    job.refresh_from_db()
    assert (job.status, job.attempts, job.done, job.error) == ("running", 1, 0, "")
    assert (job.state, job.report) == ({"by": "the second"}, {})
    assert "Traceback" not in caplog.text


def test_a_job_does_not_fail_with_the_database():
    job = after_running(enqueue("go_wrong", {"how": "outage"}, requested_by=None))
    assert (job.status, job.error) == ("running", "")


def test_model_jobs_go_to_a_gpu_worker_for_as_long_as_it_lives(monkeypatch):
    sent = []
    monkeypatch.setattr("celery.Celery.send_task", lambda *_, queue, retry: sent.append(queue))
    jobs = [enqueue(kind, {}, requested_by=None) for kind in ("parse_corpus", "import_corpus")]
    for silent_for in (timedelta(seconds=5), timedelta(minutes=1)):
        seen = {"seen_at": timezone.now() - silent_for}
        Worker.objects.update_or_create(name="1@host", queue="gpu", defaults=seen)
        for job in jobs:
            queueing.wake_worker(job)
    assert sent == ["gpu", "default", "models", "default"]


def test_a_job_that_kills_every_worker_fails_in_the_end():
    job = enqueue("count_to_three", {}, requested_by=None)
    Job.objects.update(status="running", attempts=5)
    assert after_running(job).status == "failed"


@pytest.mark.parametrize(
    ("how", "status", "message"),
    [
        ("refusal", "failed", "The cause."),
        ("bug", "failed", "An unexpected error"),
        ("later", "running", "Not yet."),
    ],
)
def test_the_jobs_page_says_what_went_wrong(ann, how, status, message):
    job = after_running(enqueue("go_wrong", {"how": how}, requested_by=ann))
    assert (job.status, job.error[: len(message)]) == (status, message)
    page = client_for(ann).get(f"/jobs/{job.pk}/").text
    assert (message if job.finished else "No worker is running") in page
    assert "a secret" not in page


def test_a_cancelled_import_leaves_nothing(ann, monkeypatch):
    job = import_job(ann)
    monkeypatch.setattr(
        "annotation.importing.library_jobs.made_earlier", lambda job, model: cancel(job)
    )
    assert after_running(job).status == "cancelled"
    assert not Corpus._base_manager.exists()


def test_an_import_that_runs_twice_makes_one_corpus(ann):
    job = after_running(import_job(ann))
    Job.objects.update(status="running", attempts=1, available_at=timezone.now(), report={})
    assert (after_running(job).status, job.report["sentences"]) == ("done", 1)
    assert Sentence.objects.count() == 1


def test_a_broken_upload_is_reported_by_its_own_name_and_line(ann):
    job = after_running(import_job(ann, TABLE + "2,voir,VERB,Tu dors.,vois\n"))
    assert job.error.startswith("mes phrases.csv, line 3:")
    assert not Sentence.objects.exists()


def test_old_uploads_are_deleted_once_no_job_needs_them(ann):
    old, new = (upload_paths(import_job(ann).parameters["upload"])[0] for _ in range(2))
    long_ago = timezone.now() - timedelta(days=3)
    Upload.objects.filter(pk=old.parent.name).update(created_at=long_ago)
    delete_old_uploads()
    assert old.exists()
    Job.objects.update(status="failed")
    delete_old_uploads()
    assert (old.exists(), new.exists()) == (False, True)
