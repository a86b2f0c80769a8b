from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0003_metadata_of_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="corpus",
            name="former_names",
            field=models.JSONField(default=list),
        ),
    ]
