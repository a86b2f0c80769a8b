from typing import Any

from django.db import migrations, models


def count_rows(apps: Any, schema_editor: Any) -> None:
    for inventory in apps.get_model("senses", "Inventory").objects.using(
        schema_editor.connection.alias
    ):
        inventory.lemma_count = inventory.entries.values("lemma").distinct().count()
        inventory.sense_count = inventory.senses.filter(retired=False).count()
        inventory.save(update_fields=["lemma_count", "sense_count"])


class Migration(migrations.Migration):
    dependencies = [("senses", "0007_revised_copies")]

    operations = [
        migrations.AddField("inventory", "lemma_count", models.PositiveIntegerField(default=0)),
        migrations.AddField("inventory", "sense_count", models.PositiveIntegerField(default=0)),
        migrations.RunPython(count_rows, migrations.RunPython.noop),
    ]
