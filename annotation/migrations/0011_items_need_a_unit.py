from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0010_units")]

    operations = [
        migrations.AlterField(
            "item",
            "unit",
            models.ForeignKey("annotation.unit", models.CASCADE, related_name="items"),
        ),
        migrations.RemoveField("membership", "finished_lemmas"),
    ]
