"""Freezing the gold into a release, and reading one back."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DatabaseError, IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.exports import Comparison, Dataset, Options, Sentences, compare, write_export
from annotation.exports.export import CARD
from annotation.exports.snapshot import read_dataset, read_sentences, write_snapshot
from annotation.gold.live import live_gold, watched
from annotation.models import Campaign, Item, Membership, Release, Role
from annotation.rules.event_log import log_event
from annotation.rules.policies import open_units, require_role
from core import limits
from core.disk import store_file
from core.errors import ForbiddenError, PolysemeError
from core.progress import Progress, ignore_progress
from core.text import composed

_NAME = re.compile(rf"\w[\w.-]{{0,{limits.NAME_CHARACTERS - 1}}}")


def readable_releases(member: Membership) -> QuerySet[Release]:
    """A release holds every lemma, so it is closed to whoever may still label one."""
    require_role(member, Role.ADJUDICATOR)
    if open_units(member).exists():
        raise ForbiddenError(
            _("Releases are hidden until you declare all your passages finished.")
            if member.campaign.by_text
            else _("Releases are hidden until you declare all your lemmas finished.")
        )
    return member.campaign.releases.all()


def release_named(campaign: Campaign, name: str) -> Release:
    release = campaign.releases.filter(name=_tidy(name)).first()
    if release is None:
        known = ", ".join(campaign.releases.values_list("name", flat=True)) or _("none")
        message = _("No release is named “%(name)s”. Known names: %(known)s.")
        raise PolysemeError(message % {"name": name, "known": known})
    return release


def check_release(campaign: Campaign, name: str, notes: str) -> str:
    """Return the name as it will be stored, or say why the release cannot be made."""
    name = _tidy(name)
    if not _NAME.fullmatch(name):
        message = _("A release's name has up to %(most)d letters, digits, dots and dashes: v1.0.")
        raise PolysemeError(message % {"most": limits.NAME_CHARACTERS})
    if len(notes) > limits.COMMENT_CHARACTERS:
        message = _("A release's notes have %(most)d characters at most.")
        raise PolysemeError(message % {"most": limits.COMMENT_CHARACTERS})
    if campaign.releases.filter(name=name).exists():
        raise _name_taken(name)
    return name


def freeze(
    campaign: Campaign,
    name: str,
    notes: str = "",
    *,
    actor: User | None,
    progress: Progress = ignore_progress,
) -> Release:
    """Store the gold as it stands, with its labels, senses and agreement; or store nothing."""
    name = check_release(campaign, name, notes)
    release = Release(campaign=campaign, name=name, notes=notes, created_by=actor)
    steps = 2 * Item.objects.regular().filter(campaign=campaign).count()
    with TemporaryFile() as file:
        _write_file(release, file, lambda done, _total: progress(done, steps))
        _describe(release, file, lambda done, _total: progress(steps // 2 + done, steps))
        release.sha256 = _sha256(file)
        release.file = store_file(f"releases/{release.sha256}.jsonl.gz", File(file))
    try:
        with transaction.atomic():
            release.save()
            log_event(campaign, actor, "release_frozen", release=name, sha256=release.sha256)
    except DatabaseError as error:
        # A storage that overwrites gives two equal releases the same file.
        if not Release.objects.filter(file=release.file).exists():
            default_storage.delete(release.file)
        if isinstance(error, IntegrityError):
            raise _name_taken(name) from error
        raise
    return release


@contextmanager
def frozen_gold(release: Release) -> Iterator[tuple[Dataset, Sentences]]:
    if not default_storage.exists(release.file):
        raise _damaged(release)
    with default_storage.open(release.file) as file:
        if _sha256(file) != release.sha256:
            raise _damaged(release)
        yield read_dataset(file), lambda: read_sentences(file)


def compare_releases(old: Release, new: Release) -> Comparison:
    with frozen_gold(old) as (old_dataset, before), frozen_gold(new) as (new_dataset, after):
        return compare((old_dataset, before()), (new_dataset, after()))


def _write_file(release: Release, file: IO[bytes], progress: Progress) -> None:
    # Loaded here, so that an export does not wait for NumPy.
    from annotation.gold.agreement import agreement_for_card, anchoring_for_paper

    campaign = release.campaign
    gold = live_gold(
        campaign, campaign.units.all(), with_labels=True, whole_corpus=True, with_work=True
    )
    with gold as (dataset, sentences):
        frozen = replace(
            dataset,
            release=release.name,
            frozen_on=release.created_at.date().isoformat(),
            notes=release.notes,
            agreement=agreement_for_card(campaign, has_groups=bool(dataset.groups)),
            anchoring=anchoring_for_paper(campaign),
        )
        write_snapshot(file, frozen, watched(sentences, 0, progress)())


def _describe(release: Release, file: IO[bytes], progress: Progress) -> None:
    """Export the new file once, which also proves that it reads back and that it holds gold."""
    sentences = watched(lambda: read_sentences(file), 0, progress)
    with TemporaryDirectory() as folder:
        summary = write_export(Path(folder), read_dataset(file), sentences, Options())
        release.card = Path(folder, CARD).read_text(encoding="utf-8")
    release.gold_items = summary.gold.items
    release.items = summary.gold.items + summary.left_out.total()


def _sha256(file: IO[bytes]) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(limits.MEGABYTE):
        digest.update(chunk)
    return digest.hexdigest()


def _tidy(name: str) -> str:
    return composed(name.strip())


def _name_taken(name: str) -> PolysemeError:
    message = _("The release “%(name)s” exists, and can never change. Choose another name.")
    return PolysemeError(message % {"name": name})


def _damaged(release: Release) -> PolysemeError:
    message = _(
        "The file of release “%(name)s” is missing or altered. Restore %(file)s from a backup."
    )
    return PolysemeError(message % {"name": release.name, "file": release.file})
