"""Every kind of job. Handlers are named, not imported: some load torch or spaCy."""

from dataclasses import dataclass

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from annotation.models import Queue


@dataclass(frozen=True)
class Kind:
    """`handler` takes the job, and returns its report, or None if another chunk is due."""

    title: Promise | str
    handler: str
    queue: Queue = Queue.DEFAULT


KINDS: dict[str, Kind] = {
    "import_dataset": Kind(_("Import of a dataset"), "annotation.importing.jobs.run_dataset"),
    "import_labels": Kind(_("Import of labels"), "annotation.importing.jobs.run_labels"),
    "import_webanno": Kind(_("Import from INCEpTION"), "annotation.importing.jobs.run_webanno"),
    "evaluate": Kind(
        _("Test of an encoder"), "annotation.suggestions.comparing.run_evaluation", Queue.MODELS
    ),
    "prepare_suggestions": Kind(
        _("Preparing suggestions"),
        "annotation.suggestions.preparing.prepare_suggestions",
        Queue.MODELS,
    ),
    "explain_suggestion": Kind(
        _("Explaining a suggestion"), "annotation.suggestions.explaining.run_encoding", Queue.MODELS
    ),
    "train_encoder": Kind(
        _("Training an encoder"), "annotation.encoders.training.run_training", Queue.MODELS
    ),
    "sense_lab": Kind(_("Sense lab"), "annotation.lab.computing.run_computation", Queue.MODELS),
    "read_lines": Kind(
        _("Reading a word's lines"), "annotation.lab.sorting.lines.run_reading", Queue.MODELS
    ),
    "study_attention": Kind(
        _("Studies of attention"),
        "annotation.lab.arguments.attention.studying.run_study",
        Queue.MODELS,
    ),
    "import_predictions": Kind(_("Import of predictions"), "annotation.systems.jobs.run_import"),
    "ask_model": Kind(_("Asking a language model"), "annotation.systems.jobs.run_asking"),
    "export": Kind(_("Export"), "annotation.gold.jobs.run_export"),
    "export_tagger": Kind(
        _("Export of a tagger"), "annotation.gold.taggers.run_export", Queue.MODELS
    ),
    "paper_kit": Kind(_("A kit for the paper"), "annotation.gold.jobs.run_paper_kit"),
    "freeze": Kind(_("New release"), "annotation.gold.jobs.run_freeze"),
    "fetch_inventory": Kind(
        _("Fetching from Wiktionary"), "annotation.importing.library_jobs.fetch_inventory"
    ),
    "import_inventory": Kind(
        _("Importing an inventory"), "annotation.importing.library_jobs.import_inventory"
    ),
    "import_corpus": Kind(
        _("Importing a corpus"), "annotation.importing.library_jobs.import_corpus"
    ),
    "parse_corpus": Kind(
        _("Parsing a corpus"), "annotation.importing.text_jobs.parse_corpus", Queue.MODELS
    ),
    "download_pipeline": Kind(
        _("Downloading a spaCy pipeline"),
        "annotation.importing.text_jobs.download_pipeline",
        Queue.MODELS,
    ),
    "import_metadata": Kind(
        _("Describing a corpus's texts"), "annotation.importing.text_jobs.import_metadata"
    ),
    "parse_sentences": Kind(
        _("Parsing a campaign's sentences"),
        "annotation.lab.arguments.jobs.run_parsing",
        Queue.MODELS,
    ),
    "create_campaign": Kind(_("Starting a campaign"), "annotation.campaigns.jobs.create_campaign"),
    "create_audit": Kind(_("Starting an audit"), "annotation.audits.jobs.run_creation"),
    "delete": Kind(_("Deletion"), "annotation.campaigns.deleting.run_deletion"),
    "sweep": Kind(
        _("Clearing away unfinished imports"), "annotation.site.operation.leftovers.run_sweep"
    ),
    "disambiguate": Kind(
        _("Tagging a corpus"), "annotation.suggestions.tagging_job.run_tagging", Queue.MODELS
    ),
    "revise": Kind(_("Revising the senses"), "annotation.revisions.jobs.run_revision"),
    "undo_import": Kind(_("Undoing an import"), "annotation.importing.undoing.run_undoing"),
    "drop": Kind(_("Drop or bring back"), "annotation.campaigns.jobs.run_drop"),
    "change_rules": Kind(_("Changing the rules"), "annotation.campaigns.jobs.run_rules"),
    "call": Kind(_("Working out a page"), "annotation.jobs.calls.run_call"),
    "top_up": Kind(_("Adding items"), "annotation.campaigns.jobs.top_up"),
}
