"""Asking a language model about a campaign's items, a short round at a time.

Each reply is stored as it comes, and only items with none are asked. So a kill loses no more than
the requests that were on their way, and those were charged to the budget before they left.
"""

import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.jobs.running import RetryLaterError
from annotation.models import Campaign, CampaignLemma, Item, System
from annotation.models.selections import Selection
from annotation.rules.locks import lock_campaign
from annotation.systems import prompts
from annotation.systems.chat import Chat, Fault, Reply, Trouble
from annotation.systems.runs import Run, require_same_model
from annotation.systems.servers import server_named
from annotation.systems.storing import describe_system
from annotation.systems.suggesting import predictions_changed
from core.errors import ConflictError, PolysemeError
from core.locks import lock_if_free
from core.progress import Progress
from core.spans import as_spans
from senses.revising import read_senses

# Other jobs get their turn between two rounds.
_ROUND_SECONDS, _ROUND_ITEMS = 10, 500
_TRIES_AN_ITEM = 3
_FRUITLESS_TURNS = 8
_LONGEST_BACKOFF_SECONDS = 60
# What a chat template may add round the messages.
_TEMPLATE_TOKENS = 100


class _Question(NamedTuple):
    item_id: int
    entry: prompts.Entry
    senses_version: int
    text: str
    # No tokenizer makes more tokens than bytes.
    most_tokens: int


def ask_round(
    run: Run, state: dict[str, Any], seen: Selection, progress: Progress
) -> dict[str, Any] | None:
    """Return the report on the items `seen`, or None if a round is due: keep `state` for it."""
    with lock_if_free(f"system {run.system_id}") as is_free:
        if not is_free:
            raise RetryLaterError(_("Another run is asking this model."), timedelta(seconds=10))
        current = _Round(run, state, progress)
        if current.play():
            return None
    system = _still_asked(run.system_id).get()
    predictions_changed(system)
    return {
        **describe_system(system, seen),
        "unasked": _unanswered(system).count(),
        "failed": len(current.given_up()),
        "fault": state.get("fault", "") if current.given_up() else "",
        "budget_spent": current.is_budget_spent,
    }


class _Round:
    def __init__(self, run: Run, state: dict[str, Any], progress: Progress) -> None:
        self._run, self._state, self._progress = run, state, progress
        self._system = _still_asked(run.system_id).select_related("campaign").get()
        self._server = server_named(run.server)
        require_same_model(self._system, self._server)
        recipe = self._system.recipe
        instructions = prompts.system_message(recipe["instructions"], recipe["guidelines"])
        self._opening: list[str] = [instructions, *recipe["example"]]
        # By item id, as text, since a job keeps it in JSON.
        self._failures: dict[str, int] = state.setdefault("failures", {})
        self._faults: list[Fault] = []
        self._flying: dict[Future[Reply | Fault], _Question] = {}
        self._done = self._system.predictions.count()
        self._total = self._done + _unanswered(self._system).count()
        self._total = min(self._total, run.until_predictions or self._total)
        self.is_budget_spent = False

    def given_up(self) -> list[int]:
        return [int(pk) for pk, tries in self._failures.items() if tries >= _TRIES_AN_ITEM]

    def play(self) -> bool:
        """Say whether anything was asked."""
        with closing(Chat(self._server)) as chat, ThreadPoolExecutor(self._server.parallel) as pool:
            try:
                asked = self._send(chat, pool)
            finally:
                # What has been paid for is kept, even if the job is cancelled.
                while self._flying:
                    self._receive()
        self._pause_or_fail()
        return asked

    def _send(self, chat: Chat, pool: ThreadPoolExecutor) -> bool:
        deadline, asked = time.monotonic() + _ROUND_SECONDS, False
        for question in self._questions():
            while len(self._flying) >= self._server.parallel or any(f.done() for f in self._flying):
                self._receive()
            self._progress(self._done, self._total)
            if self._faults or (asked and time.monotonic() > deadline):
                break
            if len(question.entry.senses) < 2:
                self._store(question, [sense.key for sense in question.entry.senses], 0)
            elif self._charge(question.most_tokens):
                self._flying[pool.submit(chat.ask, *self._opening, question.text)] = question
            else:
                self.is_budget_spent = True
                break
            asked = True
        return asked

    def _questions(self) -> Iterator[_Question]:
        campaign, template = self._system.campaign, self._system.recipe["question"]
        waiting = _unanswered(self._system).exclude(pk__in=self.given_up()).order_by("rank")
        room = max(0, min(_ROUND_ITEMS, self._total - self._done))
        self.is_budget_spent = not room and waiting.exists()
        span = (f"occurrence__{name}" for name in ("sentence__text", "start", "end", "pieces"))
        rows = list(waiting.values_list("pk", "lemma", *span)[:room])
        entries = _entries(campaign.lemmas.filter(pk__in={row[1] for row in rows}), self._system)
        opening = sum(len(message.encode()) for message in self._opening)
        allowance = opening + _TEMPLATE_TOKENS + self._server.longest_reply
        for item_id, lemma_id, sentence, start, end, pieces in rows:
            spans = as_spans(pieces) or ((start, end),)
            text = prompts.question(template, entries[lemma_id], sentence, spans)
            cost = len(text.encode()) + allowance
            yield _Question(item_id, entries[lemma_id], campaign.senses_version, text, cost)

    def _charge(self, tokens: int) -> bool:
        row = _still_asked(self._system.pk).filter(tokens__lte=self._run.until_tokens - tokens)
        return bool(row.update(tokens=F("tokens") + tokens))

    def _receive(self) -> None:
        for future in wait(self._flying, return_when=FIRST_COMPLETED).done:
            question, outcome = self._flying.pop(future), future.result()
            if isinstance(outcome, Fault):
                self._note(question, outcome)
                continue
            self._state["streak"] = 0
            key = prompts.chosen_sense(outcome.text, question.entry.senses)
            refund = question.most_tokens - (outcome.tokens or question.most_tokens)
            self._store(question, [key] if key else [], refund)

    @transaction.atomic
    def _store(self, question: _Question, answers: list[str], refund: int) -> None:
        lock_campaign(self._system.campaign_id)
        _still_asked(self._system.pk).update(tokens=F("tokens") - refund, updated_at=timezone.now())
        self._system.predictions.create(
            item_id=question.item_id, answers=answers, senses_version=question.senses_version
        )
        self._done += 1

    def _note(self, question: _Question, fault: Fault) -> None:
        self._faults.append(fault)
        self._state |= {"streak": self._state.get("streak", 0) + 1, "fault": _said(fault)}
        tries = {Trouble.ERROR: 1, Trouble.NO_REPLY: 1, Trouble.REJECTED: _TRIES_AN_ITEM}
        if fault.trouble in tries:
            item = str(question.item_id)
            self._failures[item] = self._failures.get(item, 0) + tries[fault.trouble]
        # A request that got no reply may still be billed.
        if fault.trouble != Trouble.NO_REPLY:
            _still_asked(self._system.pk).update(tokens=F("tokens") - question.most_tokens)

    def _pause_or_fail(self) -> None:
        turns = self._state.get("streak", 0) // self._server.parallel
        refusals = [fault for fault in self._faults if fault.trouble == Trouble.REFUSED]
        if refusals or (self._faults and turns >= _FRUITLESS_TURNS):
            advice = _("The answers so far are kept: ask again under the same name to go on.")
            raise PolysemeError(f"{_said((refusals or self._faults)[-1])} {advice}")
        if passing := [fault for fault in self._faults if fault.trouble != Trouble.REJECTED]:
            backoff = min(2**turns, _LONGEST_BACKOFF_SECONDS)
            seconds = max(backoff if fault.wait is None else fault.wait for fault in passing)
            message = _("%s It will be asked again.") % _said(passing[-1])
            raise RetryLaterError(message, timedelta(seconds=seconds))


def _still_asked(system_id: int) -> QuerySet[System]:
    row = System.objects.filter(pk=system_id).exclude(recipe={})
    if not row.exists():
        raise ConflictError(_("The system was deleted or replaced meanwhile."))
    return row


def _unanswered(system: System) -> QuerySet[Item]:
    items = Item.objects.regular().kept().filter(campaign=system.campaign_id)
    return items.exclude(predictions__system=system)


def _entries(lemmas: QuerySet[CampaignLemma], system: System) -> dict[int, prompts.Entry]:
    campaign = system.campaign
    words = {row.pk: campaign.listed_as(row.lemma, row.pos) for row in lemmas}
    senses = read_senses(campaign.inventory_id, {*words.values()})
    if not Campaign.objects.filter(pk=campaign.pk, senses_version=campaign.senses_version).exists():
        raise RetryLaterError(_("The senses have just been revised."), timedelta(0))
    return {
        row.pk: prompts.Entry(row.lemma, row.pos, senses[words[row.pk]], row.guidelines)
        for row in lemmas
    }


def _said(fault: Fault) -> str:
    messages = {
        Trouble.BUSY: _("The model's server is busy, or limits the rate of requests."),
        Trouble.UNREACHABLE: _("The model's server cannot be reached."),
        Trouble.ERROR: _("The model's server failed."),
        Trouble.NO_REPLY: _("The model's server sent no proper reply in time."),
        Trouble.REJECTED: _(
            "The model's server rejected a request: it may be too long, or have a setting that "
            "the model does not take."
        ),
        Trouble.REFUSED: _(
            "The model's server refuses the requests. The site's administrator should check its "
            "address, the model's name, the key and the credit."
        ),
    }
    return messages[fault.trouble] + (f" (HTTP {fault.status})" if fault.status else "")
