"""Each lemma becomes a unit of work, and is finished by those who had finished it."""

from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def make_units(apps: Any, schema_editor: Any) -> None:
    lemma, unit, item, member = (
        apps.get_model("annotation", name)
        for name in ("CampaignLemma", "Unit", "Item", "Membership")
    )
    lemmas = lemma.objects.order_by("pk").values_list("pk", "campaign", "name")
    unit.objects.bulk_create(
        (unit(lemma_id=pk, campaign_id=campaign, name=name) for pk, campaign, name in lemmas),
        batch_size=1000,
    )
    item.objects.update(unit=Subquery(unit.objects.filter(lemma=OuterRef("lemma")).values("pk")))
    finished = member.finished_units.through
    rows = member.finished_lemmas.through.objects.values_list("membership", "campaignlemma__unit")
    finished.objects.bulk_create(
        (finished(membership_id=who, unit_id=what) for who, what in rows), batch_size=1000
    )
    # PostgreSQL alters no table whose foreign keys have yet to be checked.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("annotation", "0009_suggestion_sources"), ("corpora", "0004_former_names")]

    operations = [
        migrations.AddField(
            "campaign",
            "order",
            models.CharField(
                choices=[
                    ("lemma", "Lemma by lemma"),
                    ("text", "Reading order: every word"),
                ],
                default="lemma",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            "decision",
            "kind",
            models.CharField(
                choices=[
                    ("unanimous", "Unanimous"),
                    ("adjudicated", "Adjudicated"),
                    ("imported", "Imported"),
                    ("automatic", "Automatic"),
                ],
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            "Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey("annotation.campaign", models.CASCADE, related_name="units"),
                ),
                ("name", models.TextField()),
                (
                    "lemma",
                    models.OneToOneField(
                        "annotation.campaignlemma", models.CASCADE, null=True, related_name="unit"
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        "corpora.corpus", models.PROTECT, null=True, related_name="+"
                    ),
                ),
                ("first", models.PositiveIntegerField(default=0)),
                ("last", models.PositiveIntegerField(default=0)),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(lemma=None) ^ models.Q(corpus=None),
                        name="lemma_or_passage",
                    )
                ],
            },
        ),
        migrations.AddField(
            "item",
            "unit",
            models.ForeignKey("annotation.unit", models.CASCADE, null=True, related_name="items"),
        ),
        migrations.AddField(
            "membership",
            "finished_units",
            models.ManyToManyField("annotation.unit", related_name="finished_by"),
        ),
        migrations.RunPython(make_units, migrations.RunPython.noop),
    ]
