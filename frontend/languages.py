"""spaCy pipelines, under the names of their languages."""

from collections.abc import Iterable

from django.conf.locale import LANG_INFO
from django.utils.translation import get_language_info

from core.text import fold
from corpora.pipelines import pipeline_language


def language_name(code: str) -> str:
    return str(get_language_info(code)["name_translated"]) if code in LANG_INFO else code


def pipeline_choices(pipelines: Iterable[str]) -> list[tuple[str, str]]:
    named = ((name, language_name(pipeline_language(name))) for name in pipelines)
    choices = [(name, f"{language} ({name})" if language else name) for name, language in named]
    return sorted(choices, key=lambda choice: fold(choice[1]))
