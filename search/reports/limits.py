from specr.config import setting

TOOL_BUDGET = setting(
    "SPECR_TOOL_BUDGET", 40_000, "Characters that a reading or report tool returns, unless the agent asks."
)
MAX_REPORT_ROWS = setting(
    "SPECR_MAX_REPORT_ROWS", 100_000, "Rows in one reply of a report. Paging and CSV have no such limit."
)
