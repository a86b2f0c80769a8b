import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("ready", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("language", models.CharField(blank=True, max_length=35)),
                ("source", models.TextField(blank=True)),
                ("licence", models.TextField(blank=True)),
                ("indexed_pos", models.JSONField(default=list)),
            ],
            options={
                "verbose_name": "corpus",
                "ordering": ["name"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ready", True)),
                        fields=("name",),
                        name="one_corpus_a_name",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("document", models.TextField(blank=True)),
                ("key", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("fingerprint", models.BigIntegerField()),
                ("source_format", models.CharField(blank=True, max_length=10)),
                ("source", models.TextField(blank=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sentences",
                        to="corpora.corpus",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Parse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("pipeline", models.CharField(max_length=300)),
                ("tokens", models.JSONField()),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parses",
                        to="corpora.sentence",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Occurrence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=300)),
                ("lemma", models.CharField(max_length=200)),
                ("pos", models.CharField(max_length=5)),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("token", models.PositiveIntegerField(null=True)),
                ("reflexive_start", models.PositiveIntegerField(null=True)),
                ("reflexive_end", models.PositiveIntegerField(null=True)),
                (
                    "corpus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="corpora.corpus",
                    ),
                ),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="occurrences",
                        to="corpora.sentence",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                fields=("corpus", "position"), name="one_sentence_a_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="parse",
            constraint=models.UniqueConstraint(
                fields=("sentence", "pipeline"), name="one_parse_a_pipeline"
            ),
        ),
        migrations.AddIndex(
            model_name="occurrence",
            index=models.Index(
                fields=["corpus", "lemma", "pos"], name="corpora_occ_corpus__46b647_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.UniqueConstraint(
                fields=("corpus", "key"), name="one_occurrence_a_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="occurrence",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lt", models.F("end"))), name="span_is_not_empty"
            ),
        ),
    ]
