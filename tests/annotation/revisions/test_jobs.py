"""A move, and its undoing, as a worker does them."""

import pytest

from annotation.jobs.queueing import cancel
from annotation.jobs.running import JobCancelledError
from annotation.models import Revision
from annotation.revisions.jobs import request_revision, run_revision
from annotation.revisions.moving import draft_move
from annotation.revisions.undoing import draft_undo
from tests.annotation.revisions.acts import gold, newer_dump
from tests.builders import run_jobs


@pytest.fixture
def ask(labelled, manager):
    return lambda draft: request_revision(manager.member, draft, "Newer.", back="/")


def outcomes(*jobs):
    run_jobs("revise")
    for job in jobs:
        job.refresh_from_db()
        job.campaign.refresh_from_db()
    return [job.status for job in jobs]


def test_a_move_asked_for_twice_is_made_once_and_can_be_undone(labelled, ask):
    before, older, newer = gold(labelled), labelled.inventory, newer_dump()
    draft = draft_move(labelled, newer, {})

    assert outcomes(ask(draft), ask(draft)) == ["done", "done"]
    move = Revision.objects.get()
    assert (move.reason, move.campaign.inventory, gold(move.campaign)) == ("Newer.", newer, before)

    assert outcomes(ask(draft_undo(move))) == ["done"]
    labelled.refresh_from_db()
    assert (labelled.inventory, gold(labelled)) == (older, before)


def test_a_move_that_another_revision_overtook_fails_and_says_so(labelled, manager, ask):
    job = ask(draft_move(labelled, newer_dump(), {}))
    manager.merge(2, 3)
    assert outcomes(job) == ["failed"]
    assert "revised meanwhile" in job.error
    assert Revision.objects.get().kind == "merge"


def test_a_move_that_is_cancelled_while_it_runs_changes_nothing(labelled, ask):
    older, job = labelled.inventory, ask(draft_move(labelled, newer_dump(), {}))
    cancel(job)
    with pytest.raises(JobCancelledError):
        run_revision(job)
    labelled.refresh_from_db()
    assert (labelled.inventory, Revision.objects.count()) == (older, 0)
