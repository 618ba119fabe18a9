import django.core.validators
import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="CachedRanking",
            fields=[
                ("key", models.BinaryField(primary_key=True, serialize=False)),
                ("body", models.BinaryField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="ProbeVerdict",
            fields=[
                ("api_url", models.TextField(primary_key=True, serialize=False)),
                (
                    "form",
                    models.CharField(
                        choices=[
                            ("edismax", "edismax"),
                            ("text", "Lucene text form"),
                            ("default", "Neither"),
                        ],
                        max_length=10,
                    ),
                ),
                ("probed_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Portal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="Accepted as server_url, in any case.", max_length=200)),
                (
                    "url",
                    models.CharField(
                        help_text="The address under which its API stands.",
                        max_length=500,
                        verbose_name="URL",
                    ),
                ),
                (
                    "country",
                    models.CharField(blank=True, help_text="In English, such as Italy.", max_length=100),
                ),
                ("language", models.CharField(blank=True, help_text="A code, such as it.", max_length=20)),
                (
                    "api_path",
                    models.CharField(
                        default="/api/3/action",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(/[\\w.-]+)+\\Z", "Give a path such as /api/3/action."
                            )
                        ],
                        verbose_name="API path",
                    ),
                ),
                (
                    "dataset_link",
                    models.CharField(
                        blank=True,
                        help_text="A dataset's page, with {id} or {name}. Empty means {url}/dataset/{name}.",
                        max_length=500,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^(https?://[\\w.:\\[\\]-]+|\\{url\\})/\\S*\\Z",
                                "Start with http://, https:// or {url}/.",
                            )
                        ],
                    ),
                ),
                (
                    "organization_link",
                    models.CharField(
                        blank=True,
                        help_text="Empty means {url}/organization/{name}.",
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
                (
                    "may_be_private",
                    models.BooleanField(
                        default=True,
                        help_text="Allow this scheme, host and port to be an address that is not public.",
                    ),
                ),
                ("checked_at", models.DateTimeField(editable=False, null=True)),
                ("check_error", models.TextField(blank=True, editable=False)),
                ("version", models.TextField(blank=True, editable=False, verbose_name="CKAN version")),
                ("datasets", models.PositiveBigIntegerField(editable=False, null=True)),
                (
                    "has_datastore",
                    models.BooleanField(editable=False, null=True, verbose_name="has DataStore"),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="portal_name_is_unique",
                        violation_error_message="A portal has this name.",
                    )
                ],
            },
        ),
        migrations.RunSQL("ALTER TABLE ckan_cachedranking SET UNLOGGED", migrations.RunSQL.noop),
    ]
