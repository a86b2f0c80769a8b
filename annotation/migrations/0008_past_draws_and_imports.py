"""Make what is already stored correctable, from what the activity log says of it."""

from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Subquery

_DRAWS = "campaign_created", "campaign_topped_up"


def number_draws(apps: Any, schema_editor: Any) -> None:
    """Items were appended in the order of these events, and each event says how many."""
    for campaign in apps.get_model("annotation", "Campaign")._base_manager.exclude(draws=[]):
        items = campaign.items.filter(purpose="regular")
        ranks = list(items.order_by("rank").values_list("rank", flat=True))
        events = campaign.events.filter(action__in=(*_DRAWS, "campaign_imported", "item_mended"))
        done = number = 0
        for event in events.order_by("pk"):
            own = ranks[done : (done := done + event.details.get("items", 1))]
            if event.action in _DRAWS and own:
                items.filter(rank__range=(own[0], own[-1])).update(draw=(number := number + 1))


def record_imports(apps: Any, schema_editor: Any) -> None:
    """The last imported labels are the last table's, and so on back."""
    labels, events, slots, items, imports = (
        apps.get_model("annotation", name)._base_manager
        for name in ("Label", "Event", "Assignment", "Item", "LabelImport")
    )
    tables = events.filter(action="labels_imported")
    for campaign in {event.campaign for event in tables}:
        imported = labels.filter(item__campaign=campaign, origin="imported")
        rows = list(imported.order_by("pk").values_list("pk", "item", "item__needs_review"))
        own = list(tables.filter(campaign=campaign).order_by("pk"))
        done = len(rows) - sum(event.details["labels"] for event in own)
        for event in own:
            table = rows[done : (done := done + event.details["labels"])]
            marked = sorted({item for _pk, item, review in table if review})
            imports.create(event=event, labels=[row[0] for row in table], marked=marked)
        # An item with one slot may be outside the share that gets the overlap.
        count = slots.filter(item=OuterRef("pk")).values("item").annotate(n=Count("pk")).values("n")
        touched = items.filter(pk__in=imported.values("item")).alias(slots=Subquery(count))
        touched.filter(slots__gt=1).update(slots_before_import=campaign.overlap)


def remember_dropped_items(apps: Any, schema_editor: Any) -> None:
    """An item's last decision was in force, unless an adjudicator's last act took it away."""
    dropped = apps.get_model("annotation", "DroppedItem").objects
    withdrawn = apps.get_model("annotation", "WithdrawnDecision").objects
    for item in apps.get_model("annotation", "Item").objects.filter(status="dropped"):
        last, act = item.decisions.order_by("pk").last(), item.rulings.filter(late=False).last()
        ended = (
            last
            and act
            and act.action in ("send_back", "undo")
            and act.created_at > last.created_at
        )
        stood = last and last.kind != "unanimous" and not ended
        waits = withdrawn.filter(decision__item=item).exists()
        decision = last if stood and not waits else None
        dropped.create(item=item, alone=True, decision=decision, disputed=waits)


def free_switched_off_accounts(apps: Any, schema_editor: Any) -> None:
    slots = apps.get_model("annotation", "Assignment").objects
    held = slots.filter(annotator__is_active=False, label=None)
    if held.update(annotator=None, unblinded=False, pinned=False):
        apps.get_model("annotation", "Membership").objects.update(next_rank=0)
    # PostgreSQL alters no table whose foreign keys have yet to be checked.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_corrections")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (
            number_draws,
            record_imports,
            remember_dropped_items,
            free_switched_off_accounts,
        )
    ]
