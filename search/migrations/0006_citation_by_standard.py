from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("search", "0005_imports"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="standardcitation",
            index=models.Index(fields=["key", "spec"], name="citation_by_standard"),
        ),
    ]
