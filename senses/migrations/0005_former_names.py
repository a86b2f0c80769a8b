from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("senses", "0004_order_of_senses"),
    ]

    operations = [
        migrations.AddField(
            model_name="inventory",
            name="former_names",
            field=models.JSONField(default=list),
        ),
    ]
