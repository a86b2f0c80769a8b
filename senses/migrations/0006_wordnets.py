from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("senses", "0005_former_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="inventory",
            name="notice",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="sense",
            name="notes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="sense",
            name="synset",
            field=models.CharField(blank=True, default="", max_length=300),
        ),
    ]
