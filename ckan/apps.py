from specr.app_configs import SiteApp


class CkanConfig(SiteApp):
    name = "ckan"
    default = True
    verbose_name = "Open data"
    tool_group = "ckan"
    tool_instructions = (
        "SpecR finds datasets on CKAN open-data portals. Start with ckan_find_relevant_datasets."
    )
