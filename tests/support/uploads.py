"""Made-up sections in two issues, and sending them to a server."""

import json
import random
import re
from pathlib import Path
from typing import Any

from urllib3 import encode_multipart_formdata

from tests.support.http_client import Client
from tests.support.paths import ROOT

WORDS = re.findall(r"\b[a-z]{4,}\b", " ".join(map(Path.read_text, sorted(ROOT.glob("search/samples/*.sec")))))


def issue(revised: bool, sections: int = 24) -> dict[str, bytes]:
    """Files by name. The revised issue changes, adds and removes paragraphs all through every section."""
    numbers = [f"07 {10 + index} 00" for index in range(sections)]
    return {f"{number}.txt": _section(number, revised).encode() for number in numbers}


def _section(number: str, revised: bool) -> str:
    draw = random.Random(number)
    lines = [f"SECTION {number} - {'REVISED' if revised else 'FIRST'} WORK", "PART 1 GENERAL"]
    for article in range(1, 9):
        lines.append(f"1.{article} {draw.choice(['SUBMITTALS', 'WARRANTY', 'MATERIALS'])}")
        texts = [" ".join(draw.choices(WORDS, k=20)) for _ in range(8)]
        texts[0] += f" to ASTM C{900 + article + revised} and Section 09 {article + 10 + revised} 00 [option]"
        kept = texts[:4] + texts[5:] if revised else texts[:-1]
        lines += [f"{letter}. Provide {text}." for letter, text in zip("ABCDEFG", kept, strict=True)]
    return "\n".join([*lines, "END OF SECTION"])


def upload(client: Client, project: str, files: dict[str, bytes], **options: str) -> tuple[int, Any]:
    body, content_type = encode_multipart_formdata(
        [("projectId", project), *options.items(), *(("files", file) for file in files.items())]
    )
    status, reply = client.send("POST", "/imports", body, content_type=content_type)
    return status, json.loads(reply)


def finished_job(client: Client, job_id: str) -> dict[str, Any] | None:
    job = json.loads(client.get(f"/imports/{job_id}", limit=1))["data"]
    return job if job["finishedAt"] else None
