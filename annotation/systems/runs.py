"""Starting to ask a language model, or going on where an earlier run stopped."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.campaigns.lifecycle import refuse_audit
from annotation.jobs.queueing import enqueue
from annotation.models import Campaign, Job, Membership, Role, System
from annotation.rules.event_log import log_event
from annotation.rules.locks import lock_campaign
from annotation.rules.policies import require_role
from annotation.systems import prompts
from annotation.systems.servers import Server, server_named
from annotation.systems.storing import find_or_add_system
from core import limits
from core.errors import ConflictError, PolysemeError
from core.staging import checked_name

JOB_KIND = "ask_model"
DEFAULT_TOKENS = 1_000_000
# A run may go on under other settings, such as a longer time-out, but not with another of these.
_IDENTITY = ("model", "instructions", "options")


class Order(NamedTuple):
    """What a manager asks for. The budget is so many `tokens`, and so many `items` if given."""

    system: str
    server: str
    tokens: int = DEFAULT_TOKENS
    items: int | None = None
    instructions: str = prompts.INSTRUCTIONS


@dataclass(frozen=True)
class Run:
    """Its budget is stated as the system's totals, so no repeat of a run can spend it twice."""

    system_id: int
    server: str
    until_tokens: int
    until_predictions: int | None


@transaction.atomic
def begin_run(campaign: Campaign, order: Order, *, actor: User | None) -> Run:
    refuse_audit(campaign)
    _check(order)
    server, campaign = server_named(order.server), lock_campaign(campaign.pk)
    system, is_new = find_or_add_system(campaign, checked_name(order.system))
    recipe = _recipe(campaign, server, order.instructions)
    if is_new or (system.recipe and not system.predictions.exists()):
        system.recipe = recipe
        system.save(update_fields=["recipe"])
    elif any(system.recipe.get(name) != recipe[name] for name in _IDENTITY):
        message = _(
            "“%s” holds answers from a file, or from another model, instructions or settings. "
            "Choose another name, or delete it first."
        )
        raise ConflictError(message % system.name)
    told = {"system": system.name, "server": server.host, "tokens": order.tokens}
    log_event(campaign, actor, "model_asked", **told)
    until = order.items and system.predictions.count() + order.items
    return Run(system.pk, server.name, system.tokens + order.tokens, until)


@transaction.atomic
def request_run(member: Membership, order: Order, *, back: str) -> Job:
    require_role(member, Role.MANAGER)
    run = begin_run(member.campaign, order, actor=member.user)
    jobs = member.campaign.jobs.unfinished().filter(kind=JOB_KIND)
    if jobs.filter(parameters__run__system_id=run.system_id).exists():
        raise ConflictError(_("“%s” is being asked already.") % order.system)
    parameters = {"run": asdict(run), "back": back}
    return enqueue(JOB_KIND, parameters, requested_by=member.user, campaign=member.campaign)


def require_same_model(system: System, server: Server) -> None:
    """The administrator may have given the name to another model since the run began."""
    if (system.recipe["model"], system.recipe["options"]) != (server.model, server.request_options):
        message = _("The model behind “%s” has changed. Ask again, under another name.")
        raise ConflictError(message % server.name)


def _check(order: Order) -> None:
    if not all(
        0 < most <= limits.BUDGET for most in (order.tokens, order.items) if most is not None
    ):
        raise PolysemeError(_("A budget is a number from 1 to %(most)d.") % {"most": limits.BUDGET})
    if not 0 < len(order.instructions.strip()) <= limits.GUIDELINES_CHARACTERS:
        message = _("The instructions have 1 to %(most)d characters.")
        raise PolysemeError(message % {"most": limits.GUIDELINES_CHARACTERS})


def _recipe(campaign: Campaign, server: Server, instructions: str) -> dict[str, Any]:
    return {
        "server": server.name,
        "model": server.model,
        "options": server.request_options,
        "instructions": "\n".join(instructions.strip().splitlines()),
        "guidelines": campaign.guidelines,
        "example": prompts.worked_example(),
        "question": prompts.QUESTION,
    }
