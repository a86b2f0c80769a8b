"""Files that a job made earlier. The walk over every route covers those made on request."""

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotation.campaigns.members import add_member, set_roles
from annotation.gold.jobs import archive_name
from annotation.jobs.uploads import save_upload
from annotation.models import Job, Role
from tests.builders import client_for, make_campaign, member


def _archive(job):
    default_storage.save(archive_name(job), ContentFile(b"gold"))
    return "export", {"name": "verbs.zip"}, job.pk


def _curve(job):
    return "evaluate", {"curve": []}, job.pk


def _tags(job):
    upload = save_upload(job.requested_by, [SimpleUploadedFile("tags.csv", b"tags")])
    return "disambiguate", {"upload": str(upload.pk)}, upload.pk


_KEPT = {
    "gold-download": _archive,
    "api:archive": _archive,
    "suggestions-curve": _curve,
    "suggestions-tags": _tags,
}


@pytest.mark.parametrize("route", _KEPT)
def test_a_kept_file_is_its_owners_while_they_have_the_role(
    route, campaign, ann, judge, boss, stranger, monkeypatch
):
    monkeypatch.setattr("frontend.views.suggestions.learning_curve", lambda report: "<svg/>")
    job = Job.objects.create(campaign=campaign, requested_by=boss, status=Job.Status.DONE)
    job.kind, job.report, which = _KEPT[route](job)
    job.save()
    add_member(campaign, judge, Role.MANAGER, actor=None)
    add_member(make_campaign("other"), boss, Role.MANAGER, actor=None)

    def status(user, name="verbs"):
        response = client_for(user).get(reverse(route, args=[name, which]))
        response.getvalue()
        return response.status_code

    assert [status(user) for user in (boss, judge, ann, stranger, None)] == [
        200,
        404,
        403,
        404,
        401 if route.startswith("api:") else 302,
    ]
    set_roles(member(campaign, boss), [Role.ANNOTATOR], actor=None)
    assert status(boss) == 403
    set_roles(member(campaign, boss), [], actor=None)
    assert (status(boss), status(boss, "other")) == (404, 404)


def test_stored_files_have_no_address_of_their_own(boss):
    [name] = save_upload(boss, [SimpleUploadedFile("table.csv", b"labels")]).files
    for prefix in ("", "/files", "/media", "/static", "/static/../files"):
        assert client_for(boss).get(f"{prefix}/{name}").status_code == 404
