"""The pages that belong to no model, and the menu."""

from functools import partial

from django.views.decorators.http import require_safe

from search.access import IMPORT_PERMISSION
from search.admin import compare, imports, reader, reports
from search.admin.amendments import amendments
from search.admin.home import home
from search.admin.sections import sections
from search.api.exports import download_csv, download_workbook
from specr.admin_site import MenuEntry, site

site.add_page("", require_safe(home), "index")
site.add_page("sections/", require_safe(sections), "sections")
site.add_page("read/<uuid:spec_id>/", require_safe(reader.read), "read")
site.add_page("source/<uuid:spec_id>/", require_safe(reader.source), "source")
site.add_page("withdraw/<uuid:spec_id>/", imports.withdraw, "withdraw")
site.add_page("citation/", require_safe(reader.requirement), "requirement")
site.add_page("standards/", require_safe(reports.standards), "standards")
site.add_page("references/", require_safe(reports.references), "references")
site.add_page("registers/", require_safe(reports.register), "register")
site.add_page("unedited/", require_safe(reports.unedited), "unedited")
site.add_page("export.csv", require_safe(partial(reports.export, operation=download_csv)), "export_csv")
site.add_page(
    "export.xlsx", require_safe(partial(reports.export, operation=download_workbook)), "export_xlsx"
)
site.add_page("amendments/", amendments, "amendments")
site.add_page("upload/", imports.upload, "search_upload")
site.add_page("imports/", imports.imports, "search_importjob_changelist")
site.add_page("imports/<uuid:job_id>/", imports.report, "search_import")
site.add_page("changes/", require_safe(compare.recorded_changes), "search_changes")
site.add_page("compare/", require_safe(compare.comparison), "compare")

_scoped = partial(MenuEntry, keeps=("libraryId", "projectId"))
_as_of = partial(MenuEntry, keeps=("libraryId", "projectId", "set"))
_GLOSSARY = ("search.view_glossaryentry", "search.change_glossaryentry")

site.add_menu(
    10,
    "",
    MenuEntry("Search", "search", "index"),
    _as_of("Sections", "menu_book", "sections"),
    _as_of("Citation", "format_quote", "requirement"),
    _as_of("Amendments", "amend", "amendments"),
    _scoped("Compare", "difference", "compare"),
)
site.add_menu(
    20,
    "Reports",
    _as_of("Standards", "verified", "standards"),
    _as_of("Cross-references", "link", "references"),
    _as_of("Registers", "checklist", "register"),
    _as_of("Unedited", "edit_note", "unedited"),
)
site.add_menu(
    40,
    "Manage",
    _scoped("Upload", "upload", "search_upload", (IMPORT_PERMISSION,)),
    _scoped("Imports", "history", "search_importjob_changelist"),
    MenuEntry("Libraries", "shelves", "search_library_changelist"),
    MenuEntry("Projects", "apartment", "search_project_changelist"),
    MenuEntry("Glossary", "dictionary", "search_glossaryentry_changelist", _GLOSSARY),
)
