"""Finding a word's senses by sorting its lines, and making an inventory of such words."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from annotation.jobs.queueing import has_worker
from annotation.lab.sorting import steps
from annotation.lab.sorting.board import Board
from annotation.lab.sorting.inventories import make_inventory
from annotation.lab.sorting.lines import draw_more, last_reading, request_reading, start_sorting
from annotation.models import Sorting, SortingStep
from core import limits
from core.errors import PolysemeError
from corpora.models import Corpus
from frontend.access import library_page, visitor
from frontend.seen import overtaken, warn
from frontend.views.library.sorting_forms import InventoryForm, LinesForm, SenseForm, StartForm
from senses.editing import ListedSense


@library_page
def word_list(request: HttpRequest) -> HttpResponse:
    step = SortingStep.objects.filter(sorting=OuterRef("pk"), number=OuterRef("step"))
    words = Sorting.objects.annotate(senses=Subquery(step.values("senses"))).defer("lines")
    words = words.select_related("corpus", "inventory").order_by("lemma", "pk")
    changed = overtaken(request, {str(word.pk): word.version for word in words})
    making = "make" in request.POST
    start = StartForm(request.POST if "start" in request.POST else None, initial=request.GET.dict())
    making_form = InventoryForm(request.POST if making else None)
    ticked = (request.POST if making else request.GET).getlist("word")
    try:
        if start.is_valid():
            return _start(request, start)
        if making and {*changed} & {*ticked}:
            warn(request)
        elif making_form.is_valid():
            return _make(request, making_form)
    except PolysemeError as error:
        (making_form if making else start).add_error(None, str(error))
    context = {"words": words, "start": start, "form": making_form, "ticked": ticked}
    context["has_corpus"] = Corpus.objects.exists()
    return TemplateResponse(request, "frontend/sorting/words.html", context)


def _start(request: HttpRequest, form: StartForm) -> HttpResponse:
    asked = (form.cleaned_data[name] for name in ("corpus", "lemma", "pos"))
    sorting, is_new = start_sorting(*asked, actor=visitor(request))
    if not is_new:
        messages.info(request, _("This word had been started. Here it is, as it was left."))
    return redirect("inventories-sorting", sorting.pk)


def _make(request: HttpRequest, form: InventoryForm) -> HttpResponse:
    inventory = make_inventory(form.cleaned_data["name"], list(form.cleaned_data["word"]))
    messages.success(request, _("The inventory “%(name)s” is ready.") % {"name": inventory.name})
    return redirect("inventories-detail", inventory.name)


@never_cache
@library_page
def sorting_page(request: HttpRequest, pk: int) -> HttpResponse:
    """A refused form gets the present state, with its ticks and its text."""
    if request.method == "POST":
        try:
            return _act(request, Sorting.objects.get(pk=pk))
        except PolysemeError as error:
            messages.warning(request, str(error), extra_tags="pinned")
    sorting = Sorting.objects.select_related("corpus").get(pk=pk)
    board, split = Board(sorting), request.GET.get("split")
    senses = [(each, _sense_form(request, each.sense)) for each in board.senses]
    # The gloss of a sense that has gone meanwhile is kept too, as that of a new one.
    is_rewording = any(form.is_bound for _each, form in senses)
    context = {
        "sorting": sorting,
        "board": board,
        "senses": senses,
        "split": split,
        "parts": board.parts(split) if split else [],
        "ticked": request.POST.getlist("line"),
        "new_gloss": "" if is_rewording else request.POST.get("gloss", ""),
        "can_undo": steps.can_travel(sorting, -1),
        "can_redo": steps.can_travel(sorting, 1),
        "can_draw": sorting.corpus and len(board.lines) < limits.SORTED_LINES,
        **(_reading(request, sorting) if board.unread_count else {}),
    }
    return TemplateResponse(request, "frontend/sorting/sorting.html", context)


def _act(request: HttpRequest, sorting: Sorting) -> HttpResponse:
    action, seen = request.POST.get("action", ""), _number(request, "version")
    match action:
        case "undo" | "redo":
            steps.travel(sorting, seen, -1 if action == "undo" else 1)
        case "draw":
            draw_more(sorting, _number(request, "lines"), actor=visitor(request))
        case "read":
            request_reading(sorting, actor=visitor(request))
        case "delete":
            steps.delete_sorting(sorting, seen)
            return redirect("inventories-words")
        case _:
            steps.change(sorting, seen, _edit(request, sorting, action))
    return redirect("inventories-sorting", sorting.pk)


def _edit(request: HttpRequest, sorting: Sorting, action: str) -> steps.Edit:
    sense, other = request.POST.get("sense", ""), request.POST.get("other", "")
    if action == "merge":
        return lambda state, key: state.merged([sense, other], key)
    if action == "remove":
        return lambda state, _key: state.without(sense)
    form = (
        SenseForm(request.POST)
        if action == "reword"
        else LinesForm(request.POST, len(sorting.lines), naming=action != "move")
    )
    if not form.is_valid():
        raise PolysemeError(" ".join(str(said) for each in form.errors.values() for said in each))
    return form.edit()


def _number(request: HttpRequest, name: str) -> int:
    try:
        return forms.IntegerField().clean(request.POST.get(name)) or 0
    except forms.ValidationError:
        message = _("The form was not understood. Reload the page and try again.")
        raise PolysemeError(message) from None


def _sense_form(request: HttpRequest, sense: ListedSense) -> SenseForm:
    was_sent = request.POST.get("action") == "reword" and request.POST.get("sense") == sense.key
    initial = {"gloss": sense.gloss, "number": sense.number, "pronominal": sense.pronominal}
    return SenseForm(
        request.POST if was_sent else None,
        initial={**initial, "tags": ", ".join(sense.tags)},
        auto_id=f"%s-{sense.number}",
    )


def _reading(request: HttpRequest, sorting: Sorting) -> dict[str, Any]:
    job = last_reading(sorting)
    if job is None or job.finished:
        return {"failure": job and job.error}
    # Only its owner may follow a job, and a page that answers a form cannot be loaded again.
    follow = job.requested_by == request.user and request.method == "GET"
    return {"running": job, "follow": follow, "worker": has_worker(job)}


urlpatterns = [
    path("new-senses/", word_list, name="inventories-words"),
    path("new-senses/<int:pk>/", sorting_page, name="inventories-sorting"),
]
