from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("corpora", "0004_former_names")]

    operations = [
        migrations.AddField("corpus", "indexed_expressions", models.JSONField(default=list)),
        migrations.AddField("occurrence", "pieces", models.JSONField(null=True)),
        migrations.AddField("occurrence", "sought", models.BooleanField(default=False)),
        migrations.AddField("occurrence", "words", models.JSONField(null=True)),
    ]
