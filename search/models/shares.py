from django.conf import settings
from django.db import models
from django.db.models import Q


class Share(models.Model):
    """Lets one user or group read, or read and edit, one library or project."""

    library = models.ForeignKey("search.Library", null=True, on_delete=models.CASCADE, related_name="shares")
    project = models.ForeignKey("search.Project", null=True, on_delete=models.CASCADE, related_name="shares")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.CASCADE, related_name="shares"
    )
    group = models.ForeignKey("auth.Group", null=True, on_delete=models.CASCADE, related_name="shares")
    may_edit = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        permissions = [("share_with_anyone", "Can share with any user or group")]
        constraints = [
            models.CheckConstraint(
                condition=Q(library__isnull=True) ^ Q(project__isnull=True), name="share_has_one_owner"
            ),
            models.CheckConstraint(
                condition=Q(user__isnull=True) ^ Q(group__isnull=True), name="share_has_one_holder"
            ),
            *(
                models.UniqueConstraint(fields=[owner, holder], name=f"one_share_per_{owner}_and_{holder}")
                for owner in ("library", "project")
                for holder in ("user", "group")
            ),
        ]

    def __str__(self) -> str:
        # Without the library or project: whoever deletes a group sees this, and may not see that.
        return f"{self.user or self.group} ({self.level})"

    @property
    def level(self) -> str:
        return "edit" if self.may_edit else "read"
