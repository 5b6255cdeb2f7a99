"""Add, train, search, serve and answer an assistant with whichever Castsearch this Python has installed."""

import asyncio
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import mcp

SUBJECTS = {
    "bees": "hive honey queen nectar swarm pollen wax comb drone keeper",
    "trains": "railway signal platform engine carriage timetable tunnel ticket station sleeper",
}
PROGRAM = Path(sys.executable).with_name("castsearch")


def write_transcripts(folder):
    rng = random.Random(0)
    folder.mkdir()
    for subject, words in SUBJECTS.items():
        for number in range(8):
            cues = [
                f"{minute:02}:00.000 --> {minute:02}:50.000\n<v Host {minute % 2}>"
                + " and the ".join(rng.choices(words.split(), k=25))
                for minute in range(10)
            ]
            (folder / f"{subject} {number}.vtt").write_text("\n\n".join(["WEBVTT", *cues]))


def check_site(address):
    with httpx.Client(base_url=address, transport=httpx.HTTPTransport(retries=8), timeout=120) as site:
        answer = site.get("/api/v1/search", params={"q": "honey"}).raise_for_status().json()
        assert answer["hits"][0]["episode"]["title"].startswith("bees"), answer
        assert "hive" in answer["topics"][0]["keywords"], answer
        page = site.get("/search", params={"q": "honey"}).raise_for_status().text
        assert "<mark>honey</mark>" in page
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
        assert assets
        for path in assets:
            site.get(path).raise_for_status()


async def check_assistant():
    async with mcp.Client(mcp.StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=os.environ)) as client:
        answer = (await client.call_tool("search", {"query": "honey"})).content[0].text
    assert "bees" in answer and "/episodes/" in answer, answer


def main(scratch):
    os.environ.update(CASTSEARCH_DATA_DIR=str(scratch / "archive"), CASTSEARCH_EMBEDDING_MODEL="none")
    write_transcripts(scratch / "show")
    subprocess.run([PROGRAM, "add", scratch / "show"], check=True)
    subprocess.run([PROGRAM, "train", "--topics", "2"], check=True)
    subprocess.run([PROGRAM, "sync"], check=True)
    hits = json.loads(subprocess.check_output([PROGRAM, "search", "railway", "--mode", "keyword", "--json"]))["hits"]
    assert hits and all("railway" in hit["text"] for hit in hits), hits
    asyncio.run(check_assistant())
    with subprocess.Popen([PROGRAM, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            check_site(server.stderr.readline().split()[-1])
        finally:
            server.terminate()
            print(server.stderr.read(), end="", file=sys.stderr)
    assert server.returncode == 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
    print("The main job works.")
