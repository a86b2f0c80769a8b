"""The list of corpora, and each one's lemmas and concordance."""

from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path

from core import limits
from corpora.models import Corpus, Occurrence, Sentence
from corpora.searching import concordance_line, find_lemmas, is_named, lemma_occurrences
from frontend.access import library_page

_LEMMAS_PER_PAGE = 120
_LINES_PER_PAGE = 50
_OTHER_LEMMAS = 8


@library_page
def corpus_list(request: HttpRequest) -> HttpResponse:
    return TemplateResponse(request, "frontend/corpora/list.html", {"corpora": _with_counts()})


@library_page
def corpus_page(request: HttpRequest, name: str) -> HttpResponse:
    """The concordance of the lemma that was typed, or else the lemmas that hold the letters."""
    corpus = _with_counts().get(pk=Corpus.at_address(name).pk)
    query, number = request.GET.get("q", "")[: limits.LEMMA_CHARACTERS], request.GET.get("page")
    lemmas = find_lemmas(corpus, query)
    exact = [found for found in lemmas if is_named(corpus, found, query)] if query else []
    context = {"corpus": corpus, "query": query.strip()}
    if not exact:
        context["page"] = Paginator(lemmas, _LEMMAS_PER_PAGE).get_page(number)
        return TemplateResponse(request, "frontend/corpora/lemmas.html", context)
    lemma = next((found for found in exact if found.pos == request.GET.get("pos")), exact[0])
    order = request.GET.get("order", "")
    page = Paginator(lemma_occurrences(corpus, lemma, order), _LINES_PER_PAGE).get_page(number)
    context |= {
        "lemma": lemma,
        "others": [found for found in lemmas if found != lemma][:_OTHER_LEMMAS],
        "order": order,
        "page": page,
        "lines": [concordance_line(occurrence) for occurrence in page],
    }
    return TemplateResponse(request, "frontend/corpora/concordance.html", context)


def _with_counts() -> QuerySet[Corpus]:
    def counted(rows: QuerySet) -> Subquery:
        own = rows.filter(corpus=OuterRef("pk")).values("corpus")
        return Subquery(own.annotate(count=Count("pk")).values("count"))

    return Corpus.objects.annotate(
        sentence_count=counted(Sentence.objects.all()),
        occurrence_count=counted(Occurrence.objects.all()),
    )


urlpatterns = [
    path("corpora/", corpus_list, name="corpora"),
    path("corpora/<str:name>/", corpus_page, name="corpora-detail"),
]
