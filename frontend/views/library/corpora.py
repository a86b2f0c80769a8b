"""The list of corpora, and each one's lemmas and concordance."""

from functools import partial
from typing import Any, TypeVar

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext_lazy as _

from core import limits
from core.pos import UD_TAGS
from corpora.models import Corpus
from corpora.searching import (
    LemmaCount,
    concordance_line,
    count_lemmas,
    find_lemmas,
    is_named,
    lemma_occurrences,
    search_words,
    sorted_lines,
)
from frontend.access import library_page
from frontend.fields import WordsField
from frontend.waiting import worked_out

T = TypeVar("T")

_LEMMAS_PER_PAGE = 120
_LINES_PER_PAGE = 50
_OTHER_LEMMAS = 8


@library_page
def corpus_list(request: HttpRequest) -> HttpResponse:
    context = {"corpora": Corpus.objects.all()}
    return TemplateResponse(request, "frontend/corpora/list.html", context)


class SearchForm(forms.Form):
    q = WordsField(label=_("Search for"), required=False)
    by = forms.ChoiceField(
        label=_("As"),
        choices={"": _("A lemma, or else words"), "form": _("A word form or a phrase")},
        required=False,
    )
    tag = forms.ChoiceField(
        label=_("Part of speech"),
        choices={"": _("All")} | {tag: tag for tag in UD_TAGS},
        required=False,
    )


@library_page
def corpus_page(request: HttpRequest, name: str) -> HttpResponse:
    """The concordance of what was typed, or else the lemmas that hold the letters."""
    corpus = Corpus.at_address(name)
    form = SearchForm(request.GET, label_suffix="")
    form.full_clean()
    query, by, tag = (form.cleaned_data.get(field, "") for field in form.fields)
    counts = _read_through(request, corpus, partial(count_lemmas, corpus))
    lemmas = [found for found in find_lemmas(corpus, counts, query) if tag in ("", found.pos)]
    context = {"corpus": corpus, "query": query, "form": form}
    named = [found for found in lemmas if query and not by and is_named(corpus, found, query)]
    shown = _of_lemma(request, corpus, named) if named else {}
    if query and not named:
        shown = _of_words(request, corpus, query, by, tag)
    if not shown:
        context["page"] = Paginator(lemmas, _LEMMAS_PER_PAGE).get_page(request.GET.get("page"))
        return TemplateResponse(request, "frontend/corpora/lemmas.html", context)
    context["others"] = [found for found in lemmas if found != shown.get("lemma")][:_OTHER_LEMMAS]
    return TemplateResponse(request, "frontend/corpora/concordance.html", context | shown)


def _read_through(request: HttpRequest, corpus: Corpus, call: "partial[T]") -> T:
    is_long = corpus.sentence_count > limits.SENTENCES_SEARCHED_IN_A_REQUEST
    state = corpus.occurrence_count, corpus.metadata_fields
    return worked_out(request, corpus.name, call, is_long=is_long, state=state)


def _of_lemma(request: HttpRequest, corpus: Corpus, named: list[LemmaCount]) -> dict[str, Any]:
    lemma = next((found for found in named if found.pos == request.GET.get("pos")), named[0])
    occurrences = lemma_occurrences(corpus, lemma, request.GET.get("order", ""))
    page = Paginator(occurrences, _LINES_PER_PAGE).get_page(request.GET.get("page"))
    lines = [concordance_line(occurrence) for occurrence in page]
    return {"lemma": lemma, "pos": lemma.pos, "page": page, "lines": lines}


def _of_words(
    request: HttpRequest, corpus: Corpus, query: str, by: str, pos: str
) -> dict[str, Any]:
    search = partial(search_words, corpus, query, pos, as_form=bool(by))
    lines, as_form = _read_through(request, corpus, search)
    if not lines:
        return {}
    lines = sorted_lines(lines, request.GET.get("order", ""))
    page = Paginator(lines, _LINES_PER_PAGE).get_page(request.GET.get("page"))
    facts = {"as_form": as_form, "cut": len(lines) == limits.SEARCH_LINES}
    return {"pos": pos, "page": page, "lines": page.object_list, **facts}


urlpatterns = [
    path("corpora/", corpus_list, name="corpora"),
    path("corpora/<str:name>/", corpus_page, name="corpora-detail"),
]
