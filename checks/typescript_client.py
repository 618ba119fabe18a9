"""The official TypeScript MCP client signs in with OAuth and calls a tool. This needs Node.js 20 and npm."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from checks.verdict import Verdict
from tests.support.embeddings import MODEL_OFF
from tests.support.installation import scratch_installation

CLIENT = "@modelcontextprotocol/sdk@1"


def main() -> None:
    with (
        Verdict() as verdict,
        tempfile.TemporaryDirectory() as folder,
        scratch_installation(SPECR_WEB_PROCESSES="1", **MODEL_OFF) as installation,
        installation.serving("--samples") as server,
    ):
        subprocess.run(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, CLIENT], check=True
        )
        subprocess.run(["npm", "list", "--prefix", folder], check=True)
        script = shutil.copy(Path(__file__).with_suffix(".mjs"), folder)
        cookie = installation.staff_client(server).headers["Cookie"]
        for path in ("/mcp", "/mcp/signin?tools=specs"):
            given = {"MCP_ADDRESS": server.url + path, "SESSION_COOKIE": cookie}
            finished = subprocess.run(["node", script], env=os.environ | given, timeout=120)
            verdict.expect(finished.returncode == 0, f"The client failed at {path}.")


if __name__ == "__main__":
    main()
