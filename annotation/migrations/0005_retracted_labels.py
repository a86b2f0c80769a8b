from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0004_states"),
    ]

    operations = [
        migrations.AlterField(
            model_name="label",
            name="origin",
            field=models.CharField(
                choices=[
                    ("typed", "Typed"),
                    ("imported", "Imported"),
                    ("simulated", "Simulated"),
                    ("revision", "Carried over by a revision"),
                    ("retracted", "Taken back"),
                ],
                default="typed",
                max_length=10,
            ),
        ),
    ]
