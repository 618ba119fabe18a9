from specr.accounts import token_admin, user_admin  # noqa: F401
from specr.admin_site import MenuEntry, site

site.add_menu(
    90,
    "Access",
    MenuEntry("API tokens", "key", "accounts_token_changelist"),
    MenuEntry("API reference", "api", "docs", namespace=""),
    MenuEntry("Users", "person", "auth_user_changelist", ("auth.view_user", "auth.change_user")),
    MenuEntry("Groups", "group", "auth_group_changelist", ("auth.view_group", "auth.change_group")),
)
