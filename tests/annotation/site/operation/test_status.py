from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from annotation.jobs.queueing import enqueue
from annotation.models import Job, Worker
from annotation.site.operation import host
from annotation.site.operation.status import queue_states
from tests.builders import client_for, label_all, run_jobs
from tests.services import free_port


@pytest.fixture
def administrator(db):
    return User.objects.create_superuser("admin")


def page(user):
    return " ".join(client_for(user).get(reverse("status")).text.split())


def ago(**delay):
    return timezone.now() - timedelta(**delay)


def test_workers_are_shown_with_their_host_device_and_last_sign_of_life(
    administrator, settings, monkeypatch
):
    assert "No worker is running" in page(administrator)
    monkeypatch.setattr(host, "_gpu", lambda: "Simulated GPU")
    assert host.worker_facts(["default"])["gpu"] == ""
    facts = host.worker_facts(["models"])
    Worker.objects.create(name="7@gpu-host", queue="models", seen_at=ago(seconds=1), **facts)
    Worker.objects.create(name="8@old-host", queue="default", seen_at=ago(minutes=5))

    alive, dead = page(administrator).split("gpu-host")[1].split("old-host")
    assert ("Simulated GPU" in alive, "silent" in alive) == (True, False)
    assert all(word in dead for word in ("silent", "CPU", "5 minutes ago"))
    assert [(queue.name, queue.workers) for queue in queue_states()] == [
        ("default", 0),
        ("models", 1),
    ]
    assert "another secret key" not in page(administrator)
    settings.SECRET_KEY = "another"
    assert "another secret key" in page(administrator)


def test_a_queues_backlog_counts_the_jobs_that_no_worker_holds(administrator):
    later, oldest = timezone.now() + timedelta(seconds=20), ago(hours=3)
    Job.objects.create(kind="export", created_at=ago(minutes=1))
    Job.objects.create(kind="freeze", status="running", attempts=1, created_at=oldest)
    Job.objects.create(kind="freeze", status="running", holder=uuid4(), available_at=later)
    Job.objects.create(kind="export", status="done", created_at=ago(days=9))
    Job.objects.create(kind="prepare_suggestions", error="No such model.", available_at=later)
    default, models = queue_states()
    assert (default.running, default.waiting, default.waiting_since) == (1, 2, oldest)
    assert (models.running, models.waiting) == (0, 1)
    assert all(words in page(administrator) for words in ("3 hours ago", "No such model."))


def test_a_failed_job_runs_again_once_and_its_reason_is_its_requesters(
    administrator, campaign, ann, bea, boss
):
    job = enqueue("freeze", {"name": "v1", "notes": ""}, requested_by=boss, campaign=campaign)
    run_jobs("freeze")
    job.refresh_from_db()
    Job.objects.create(kind="top_up", status="failed", error="Mine.", requested_by=administrator)
    shown = page(administrator)
    assert job.status == "failed"
    assert ("New release" in shown, job.error[:20] in shown, "Mine." in shown) == (
        True,
        False,
        True,
    )

    label_all(campaign, ann)
    label_all(campaign, bea)
    client, address = client_for(administrator), reverse("status-retry", args=[job.pk])
    assert "is waiting for a worker" in client.post(address, follow=True).text
    run_jobs("freeze")
    assert "already been asked for" in client.post(address, follow=True).text
    job.refresh_from_db()
    assert (job.status, campaign.releases.get().created_by) == ("done", boss)


def test_a_dismissed_failure_leaves_the_page_and_keeps_its_reason(administrator):
    job = Job.objects.create(
        kind="top_up", status="failed", error="Mine.", requested_by=administrator
    )
    client = client_for(administrator)
    assert "Mine." in page(administrator)
    shown = client.post(reverse("status-dismiss", args=[job.pk]), follow=True).text
    assert ("Mine." in shown, "No job has failed" in shown) == (False, True)
    assert "Mine." in client.get(reverse("job", args=[job.pk])).text


def test_a_retry_does_not_double_a_waiting_job(administrator):
    failed = Job.objects.create(kind="prepare_suggestions", key="same", status="failed")
    Job.objects.create(kind="prepare_suggestions", key="same")
    client_for(administrator).post(reverse("status-retry", args=[failed.pk]))
    assert Job.objects.unfinished().count() == 1


def test_a_broker_that_is_down_is_said_so_without_its_password(administrator, settings):
    assert "Reachable" in page(administrator)
    settings.CELERY_BROKER_URL = f"redis://:hunter2@127.0.0.1:{free_port()}/0"
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {}
    shown = page(administrator)
    assert ("The broker does not answer" in shown, "hunter2" in shown) == (True, False)
