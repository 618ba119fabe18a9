"""A share is for reading or for editing, and with a group or one user. Existing shares are edit shares."""

from django.conf import settings
from django.db import migrations, models

KINDS = ("library", "project")
COPY = """
INSERT INTO search_share ({kind}_id, group_id, may_edit)
SELECT {kind}_id, group_id, true FROM search_{kind}_groups
"""


def _side(to: str) -> models.ForeignKey:
    return models.ForeignKey(to, null=True, on_delete=models.CASCADE, related_name="shares")


def _exactly_one(first: str, second: str, name: str) -> migrations.AddConstraint:
    condition = models.Q((f"{first}__isnull", True), (f"{second}__isnull", True), _connector="XOR")
    return migrations.AddConstraint("share", models.CheckConstraint(condition=condition, name=name))


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("search", "0019_rereading"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            "library",
            "public",
            models.BooleanField(
                default=False,
                help_text="Anyone who can reach this server may read its current text, without logging in.",
            ),
        ),
        migrations.CreateModel(
            "Share",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("may_edit", models.BooleanField(default=False)),
                ("group", _side("auth.group")),
                ("library", _side("search.library")),
                ("project", _side("search.project")),
                ("user", _side(settings.AUTH_USER_MODEL)),
            ],
            options={
                "permissions": [("share_with_anyone", "Can share with any user or group")],
                "default_permissions": (),
            },
        ),
        _exactly_one("library", "project", "share_has_one_owner"),
        _exactly_one("user", "group", "share_has_one_holder"),
        *(
            migrations.AddConstraint(
                "share",
                models.UniqueConstraint(fields=(kind, holder), name=f"one_share_per_{kind}_and_{holder}"),
            )
            for kind in KINDS
            for holder in ("user", "group")
        ),
        *(migrations.RunSQL(COPY.format(kind=kind)) for kind in KINDS),
        *(migrations.RemoveField(kind, "groups") for kind in KINDS),
        *(
            migrations.AddField(
                kind, "groups", models.ManyToManyField(blank=True, through="search.Share", to="auth.group")
            )
            for kind in KINDS
        ),
    ]
