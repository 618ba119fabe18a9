"""The forms for users and groups."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group, User
from django.utils.html import format_html
from unfold import forms as unfold_forms

from specr.accounts.roles import Role, keeping_an_administrator, role_of

_ROLES = {
    Role.READER: "Searches, reads and exports what is shared with them.",
    Role.EDITOR: "Also uploads and edits where a share allows it, and manages what they create.",
    Role.ADMINISTRATOR: "Sees and changes everything, including users.",
    Role.CUSTOM: "Has the permissions under Advanced, and those of their groups.",
}


def _role_field(*roles: Role) -> forms.ChoiceField:
    label = '<span><strong>{}</strong> <span class="muted">{}</span></span>'
    choices = [(role.value, format_html(label, role.label, _ROLES[role])) for role in roles]
    return forms.ChoiceField(
        choices=choices, initial=Role.READER.value, widget=forms.RadioSelect({"class": "choices"})
    )


def user_label(user: User) -> str:
    name = f"{user.get_full_name()} ({user.username})" if user.get_full_name() else user.username
    return name if user.is_active else f"{name}, deactivated"


class AddUserForm(unfold_forms.UserCreationForm):
    role = _role_field(Role.READER, Role.EDITOR, Role.ADMINISTRATOR)
    usable_password = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.instance.is_staff = True
        self.fields["username"].help_text = "They log in with this. Use letters, digits and @ . + - _ only."
        for name in ("password1", "password2"):
            self.fields[name].required = True
        self.fields[
            "password1"
        ].help_text = (
            "At least 8 characters, and not a common password. SpecR sends no mail, so pass it on yourself."
        )
        self.fields["password2"].help_text = ""


class ChangeUserForm(unfold_forms.UserChangeForm):
    role = _role_field(*Role)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The page links to the password form, and has no use for the hash.
        self.fields.pop("password", None)
        self.initial["role"] = role_of(self.instance).value
        wording = {
            "username": ("Username", "They log in with this. Use letters, digits and @ . + - _ only."),
            "is_active": ("Active", "Clear this when someone leaves. Their login and tokens stop working."),
            "is_staff": ("May log in to these pages", "Clear this for a program that only uses a token."),
            "user_permissions": ("Permissions", "Choosing another role replaces these."),
        }
        for name in wording.keys() & self.fields.keys():
            self.fields[name].label, self.fields[name].help_text = wording[name]


class SetPasswordForm(unfold_forms.AdminPasswordChangeForm):
    def save(self, commit: bool = True) -> User:
        # This form can also turn the password off.
        with keeping_an_administrator():
            return super().save(commit)


class _Members(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: User) -> str:
        return user_label(obj)


class GroupForm(forms.ModelForm):
    members = _Members(
        User.objects.order_by("-is_active", "username"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "choices"}),
    )
    instance: Group

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["members"] = list(self.instance.user_set.all()) if self.instance.pk else []
