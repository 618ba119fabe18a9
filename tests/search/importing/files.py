"""Small files to import, and a stand-in for the worker."""

import io
import zipfile
from types import SimpleNamespace

from procrastinate.contrib.django.models import ProcrastinateJob

from search.importing.uploads import import_upload


def sec(number="07 92 00", *paragraphs):
    body = "".join(f"<TXT>{text}</TXT>" for text in paragraphs or ["Seal the joints."])
    return (
        f"<SEC><SCN>SECTION {number}</SCN><STL>TITLE</STL>"
        f"<PRT><TTL>PART 1 GENERAL</TTL><SPT><TTL>SUMMARY</TTL>{body}</SPT></PRT></SEC>"
    ).encode()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def run_queued_jobs(attempts=0):
    """In this transaction, which a real worker could not see."""
    context = SimpleNamespace(job=SimpleNamespace(attempts=attempts), should_abort=lambda: False)
    for job in ProcrastinateJob.objects.order_by("id"):
        import_upload(context, **job.args)
