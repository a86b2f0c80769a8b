"""Exporting a campaign's tagger, into a folder or as an archive."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit
from annotation.exports.archive import zip_folder
from annotation.gold.jobs import keep_archive, requester
from annotation.jobs.running import progress_of
from annotation.models import Campaign, Job, Membership, Role
from annotation.rules.policies import memberships_of, open_units, require_role, visible_lemmas
from annotation.suggestions.dossiers import lemma_dossier
from annotation.suggestions.sources import source_of
from annotation.suggestions.tagging import Tagger
from annotation.tagger.folders import check_folder, write_folder
from annotation.tagger.packing import About, pack
from core.errors import ConflictError, ForbiddenError
from core.lemmas import Word
from core.progress import Progress, ignore_progress
from senses.searching import lemma_index
from senses.wsd.evidence import fold_of


def export_tagger(
    campaign: Campaign,
    out: Path,
    *,
    among: Collection[int] | None = None,
    progress: Progress = ignore_progress,
) -> dict[str, Any]:
    """Write what `disambiguate` would tag with. It holds the gold of the lemmas `among` only."""
    refuse_audit(campaign)
    check_folder(out)
    tagger, lemmas, models = Tagger(campaign, among=among), [], {}
    words = [*map(Word._make, campaign.lemmas.filter(dropped=False).values_list("lemma", "pos"))]
    for done, word in enumerate(words):
        progress(done, len(words))
        if model := tagger.model(fold := fold_of(word.lemma)):
            models[fold] = model
            lemmas.append(tagger.evidence(word))
    if not any(lemma.examples or lemma.labels or len(lemma.glosses) > 1 for lemma in lemmas):
        raise ConflictError(_("There is no gold, example or gloss for a tagger to learn from."))
    about = _about(campaign, tagger.fingerprint)
    write_folder(pack(about, lemmas, {n: model.to_bytes() for n, model in models.items()}), out)
    return {
        "lemmas": len(lemmas),
        "gold": sum(len(lemma.labels) for lemma in lemmas),
        "examples": sum(len(lemma.examples) for lemma in lemmas),
        "encoder": about.encoder,
    }


def require_may_take_tagger(member: Membership) -> None:
    """Like a release, it holds the gold of every lemma."""
    require_role(member, Role.MANAGER)
    refuse_audit(member.campaign)
    if open_units(member).exists():
        raise ForbiddenError(
            _("The tagger holds the gold, so it is hidden while you may still label.")
        )


def run_export(job: Job) -> dict[str, Any] | None:
    member = requester(job)
    require_may_take_tagger(member)
    if _encode_more(job, member.campaign):
        return None
    # A tagger also learns from other campaigns on its inventory, which may be closed to them.
    places = memberships_of(member.user).filter(campaign__inventory=member.campaign.inventory_id)
    among = {pk for place in places for pk in visible_lemmas(place).values_list("pk", flat=True)}
    with TemporaryDirectory() as folder, TemporaryFile() as file:
        report = export_tagger(
            member.campaign, Path(folder), among=among, progress=progress_of(job)
        )
        zip_folder(Path(folder), "tagger", file)
        keep_archive(job, file)
    return {**report, "name": f"{member.campaign.name}-tagger.zip"}


def _encode_more(job: Job, campaign: Campaign) -> bool:
    """A step at a time, so that annotators' sentences get their turn."""
    writer, lemmas = source_of(campaign).writer(), campaign.lemmas.filter(dropped=False)
    later, total = list(lemmas.filter(pk__gt=job.state.get("last", 0))), lemmas.count()
    encoded, progress = 0, progress_of(job)
    for done, lemma in enumerate(later, total - len(later)):
        progress(done, total)
        missing = writer.missing(lemma_dossier(lemma, all_gold=True).targets())
        writer.add(missing[: writer.step])
        if (encoded := encoded + len(missing)) >= writer.step:
            return True
        job.state["last"] = lemma.pk
    return False


def _about(campaign: Campaign, fingerprint: str) -> About:
    source, inventory = source_of(campaign), campaign.inventory
    words = sorted(lemma_index(inventory))
    encoder = str(path.resolve()) if (path := Path(source.encoder)).is_dir() else source.encoder
    model = encoder, fingerprint, source.reading
    return About(campaign.name, inventory.language, *model, words, source.writer().pipeline)
