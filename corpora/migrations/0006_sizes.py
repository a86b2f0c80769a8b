from typing import Any

from django.db import migrations, models


def count_rows(apps: Any, schema_editor: Any) -> None:
    for corpus in apps.get_model("corpora", "Corpus").objects.using(schema_editor.connection.alias):
        corpus.sentence_count = corpus.sentences.count()
        corpus.occurrence_count = corpus.occurrences.count()
        corpus.save(update_fields=["sentence_count", "occurrence_count"])


class Migration(migrations.Migration):
    dependencies = [("corpora", "0005_expressions")]

    operations = [
        migrations.AddField("corpus", "sentence_count", models.PositiveIntegerField(default=0)),
        migrations.AddField("corpus", "occurrence_count", models.PositiveIntegerField(default=0)),
        migrations.RunPython(count_rows, migrations.RunPython.noop),
    ]
