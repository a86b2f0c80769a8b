from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models import Count, Exists, F, OuterRef, Subquery


def mark_lone_gold(apps: Any, schema_editor: Any) -> None:
    slots = apps.get_model("annotation", "Assignment").objects.filter(item=OuterRef("pk"))
    count = Subquery(slots.values("item").annotate(count=Count("pk")).values("count"))
    items = apps.get_model("annotation", "Item").objects.filter(decision__kind="unanimous")
    if items.alias(slots=count).filter(slots=1).update(lone=True):
        # Classifiers may have learned from it.
        apps.get_model("annotation", "Preparation").objects.update(stale=True)


def mend_sent_back_slots(apps: Any, schema_editor: Any) -> None:
    """0.1.0 left a slot marked as sent back when it went to someone else."""
    slots = apps.get_model("annotation", "Assignment").objects
    labels = apps.get_model("annotation", "Label").objects.filter(item=OuterRef("item"))
    sent = apps.get_model("annotation", "Ruling").returned_labels.through.objects.values("label")
    later = labels.filter(annotator=OuterRef("annotator"), carried_from=None, pk__gt=OuterRef("pk"))
    unanswered = labels.filter(~Exists(later), pk__in=sent).order_by("-pk").values("pk")
    slots.filter(unblinded=True, label=None).update(
        returned_label=Subquery(unanswered.filter(annotator=OuterRef("annotator"))[:1])
    )
    own = labels.filter(annotator=OuterRef("annotator"), pk__in=sent)
    inherited = slots.filter(~Exists(own), unblinded=True)
    inherited.exclude(label=None).update(blind_label=F("label"))
    inherited.update(unblinded=False)
    slots.filter(annotator=None, pinned=True).update(pinned=False)
    # PostgreSQL alters no table whose foreign keys have yet to be checked.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_job_holder"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="item",
            name="newest_decisions",
        ),
        migrations.AddField(
            model_name="assignment",
            name="returned_label",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation.label",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="lone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ruling",
            name="left_version",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="ruling",
            name="seen_version",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="item",
            name="decision",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotation.decision",
            ),
        ),
        migrations.RunPython(mark_lone_gold, migrations.RunPython.noop),
        migrations.RunPython(mend_sent_back_slots, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("returned_label__isnull", False)),
                fields=["returned_label"],
                name="returned_labels",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("decision__isnull", False), ("lone", False)),
                fields=["lemma", "decision"],
                name="newest_decisions",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("annotator__isnull", False),
                    models.Q(("pinned", False), ("unblinded", False)),
                    _connector="OR",
                ),
                name="free_slot_is_anyones",
            ),
        ),
    ]
