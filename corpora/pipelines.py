"""Which spaCy pipelines there are, and where, told without importing spaCy."""

import os
import re
from collections.abc import Sequence
from importlib.metadata import entry_points, version
from pathlib import Path

from django.conf import settings
from django.utils.module_loading import import_string

from core.errors import PolysemeError
from core.translation import gettext as _
from corpora.formats import Token

# What the site downloads for each language: the smallest pipeline that has word vectors.
# Chinese is absent, because its pipelines give no lemmas.
PUBLISHED = {
    language: f"{language}_core_{'web' if language == 'en' else 'news'}_md"
    for language in "ca da de el en es fi fr hr it ja ko lt mk nb nl pl pt ro ru sl sv uk".split()  # noqa: SIM905
}
PUBLISHED_NAME = re.compile(r"([a-z]{2,3})_[a-z0-9_]{1,80}")


def spacy_series() -> str:
    """Such as `3.8`. A pipeline works with one series alone."""
    return ".".join(version("spacy").split(".")[:2])


def downloads_folder() -> Path:
    return Path(settings.PIPELINES, f"spacy-{spacy_series()}")


def installed_pipelines() -> list[str]:
    """Those that the site has downloaded, and those installed as Python packages."""
    downloaded = {config.parent.name for config in downloads_folder().glob("*/config.cfg")}
    return sorted(downloaded | _packages())


def pipeline_source(pipeline: str) -> str:
    """Return what spaCy loads for the name of a pipeline, or for the folder of one."""
    if pipeline in _packages() or os.path.isfile(f"{pipeline}/config.cfg"):  # noqa: PTH113
        return pipeline
    return str(downloads_folder() / pipeline)


def check_pipeline(pipeline: str) -> None:
    """Refuse a name that is neither an installed pipeline nor a pipeline's folder."""
    if pipeline in installed_pipelines() or os.path.isfile(f"{pipeline}/config.cfg"):  # noqa: PTH113
        return
    if PUBLISHED_NAME.fullmatch(pipeline):
        message = _(
            "The spaCy pipeline “%(name)s” is not installed. The site's administrator can get it "
            "under Corpora → Languages, or with: polyseme download_pipeline %(name)s"
        )
    else:
        message = _("“%(name)s” is neither an installed spaCy pipeline nor the folder of one.")
    raise PolysemeError(message % {"name": pipeline})


def run_pipeline(texts: Sequence[str], pipeline: str) -> list[list[Token]]:
    check_pipeline(pipeline)
    # Named, not imported: it loads spaCy, and the web process imports this module.
    return list(import_string("corpora.parsing.parse_sentences")(texts, pipeline))


def pipeline_language(pipeline: str) -> str:
    """Return the language that a pipeline's name tells, if it tells one."""
    match = PUBLISHED_NAME.fullmatch(pipeline)
    return match[1] if match else ""


def pipeline_for(language: str) -> str:
    """Return a language's best pipeline that is here, or else the one to download, if any."""
    here = [name for name in installed_pipelines() if pipeline_language(name) == language]
    # By luck, `lg`, `md` and `sm` are in the order of the alphabet.
    return here[0] if here else PUBLISHED.get(language, "")


def _packages() -> set[str]:
    return {entry.name for entry in entry_points(group="spacy_models")}
