import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_date_lab_results"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="archived_from",
            field=models.CharField(
                blank=True,
                choices=[("open", "Open"), ("paused", "Paused"), ("closed", "Closed")],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="former_names",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="campaignlemma",
            name="dropped",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="exercise",
            name="retired",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="draw",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="slots_before_import",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="suggestions",
            field=models.CharField(
                blank=True,
                choices=[
                    ("shown", "Shown from the start"),
                    ("after", "Shown after the first choice"),
                    ("off", "Never shown"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="undone",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="DroppedItem",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="dropping",
                        serialize=False,
                        to="annotation.item",
                    ),
                ),
                ("alone", models.BooleanField(default=False)),
                ("disputed", models.BooleanField(default=False)),
                ("needs_review", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.decision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FormerName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=150, unique=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_names",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabelImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labels", models.JSONField()),
                ("marked", models.JSONField(default=list)),
                ("undone", models.BooleanField(default=False)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_import",
                        to="annotation.event",
                    ),
                ),
            ],
        ),
    ]
