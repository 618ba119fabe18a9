import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ckan", "0003_delete_cachedranking"),
    ]

    operations = [
        migrations.AlterField(
            model_name="portal",
            name="dataset_link",
            field=models.CharField(
                blank=True,
                help_text="A dataset's page, with {id} or {name}. The default is {url}/dataset/{name}.",
                max_length=500,
                validators=[
                    django.core.validators.RegexValidator(
                        "^(https?://[\\w.:\\[\\]-]+|\\{url\\})/\\S*\\Z",
                        "Start with http://, https:// or {url}/.",
                    )
                ],
            ),
        ),
        migrations.AlterField(
            model_name="portal",
            name="language",
            field=models.CharField(blank=True, help_text="A language code, such as en or it.", max_length=20),
        ),
        migrations.AlterField(
            model_name="portal",
            name="may_be_private",
            field=models.BooleanField(
                default=True, help_text="Let SpecR call this address even if it is on a private network."
            ),
        ),
        migrations.AlterField(
            model_name="portal",
            name="name",
            field=models.CharField(
                help_text="People and programs choose the portal by this name.", max_length=200
            ),
        ),
        migrations.AlterField(
            model_name="portal",
            name="organization_link",
            field=models.CharField(
                blank=True,
                help_text="An organisation's page. The default is {url}/organization/{name}.",
                max_length=500,
                validators=[
                    django.core.validators.RegexValidator(
                        "^(https?://[\\w.:\\[\\]-]+|\\{url\\})/\\S*\\Z",
                        "Start with http://, https:// or {url}/.",
                    )
                ],
                verbose_name="organisation link",
            ),
        ),
        migrations.AlterField(
            model_name="portal",
            name="url",
            field=models.CharField(
                help_text="The portal's address, such as https://data.example.org.",
                max_length=500,
                verbose_name="URL",
            ),
        ),
    ]
