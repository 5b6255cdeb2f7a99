import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from castsearch.assistant.passages import Links
from castsearch.assistant.server import make_server
from castsearch.store.database import DatabaseError
from tests.assisting import EVERY_CALL, SECRETS, call_tools

COMMAND = [sys.executable, "-m", "castsearch", "mcp"]


def command(environment, *options):
    return StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], *options], env=os.environ | environment)


def test_the_command_answers_every_tool_with_nothing_private(mixed_archive):
    answers = call_tools(command(mixed_archive.whole), *EVERY_CALL)

    assert "Link: http://127.0.0.1:8000/episodes/" in answers[0]
    assert not SECRETS.search("".join(answers))
    assert {each for each in answers if each.startswith("Error")} == {
        f"Error: There is no {each}" for each in ("episode 14", "episode 15", "show '3'. list_shows names them.")
    }


def test_the_owner_can_ask_for_private_shows_and_links_take_the_public_address(mixed_archive):
    settings = mixed_archive.whole | {"CASTSEARCH_PUBLIC_URL": "https://example.org/radio"}

    shows, text = call_tools(
        command(settings, "--private"), ("list_shows", {}), ("read_transcript", {"episode_id": 14}), mode="legacy"
    )

    assert "Clandestine (show 3) · private" in shows and "https://example.org/radio/shows/3" in shows
    assert "https://example.org/radio/episodes/14?t=0#moment\nThe harbour of Zanzibar" in text


def test_stdout_has_only_the_protocol_and_an_empty_archive_says_where_to_look(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "tide"}}},
    ]
    settings = os.environ | {"CASTSEARCH_DATA_DIR": str(tmp_path), "CASTSEARCH_LOG_LEVEL": "debug"}
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=settings, bufsize=0) as process:
        process.stdin.write("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages).encode())
        greeting, answer = (json.loads(process.stdout.readline())["result"] for _ in range(2))
        rest, _ = process.communicate()

    assert (rest, process.returncode) == (b"", 0)
    assert "while `castsearch serve` runs" in greeting["instructions"]
    assert answer["isError"] and "CASTSEARCH_DATA_DIR" in answer["content"][0]["text"]


def test_the_tools_are_described_and_declared_read_only():
    async def listed():
        async with Client(make_server("Radio", Links(""), None)) as client:
            with pytest.raises(MCPError, match="no tool 'delete': use search"):
                await client.call_tool("delete", {})
            return {tool.name: tool for tool in (await client.list_tools()).tools}

    tools = anyio.run(listed)

    assert tools["search"].input_schema["required"] == ["query"]
    assert all(tool.description and tool.annotations.read_only_hint for tool in tools.values())


@pytest.mark.parametrize(
    "error", [RuntimeError("/home/owner/archive"), DatabaseError("/home/owner", None, OSError("/home/owner"))]
)
def test_a_failure_is_logged_and_its_details_are_kept_from_the_assistant(error, caplog):
    def fail(_):
        raise error

    (answer,) = call_tools(make_server("Radio", Links(""), fail), ("list_shows", {}))

    assert answer.startswith("Error: ") and "owner" not in answer and caplog.records


def test_neither_the_commands_nor_the_server_load_the_sdk_to_start(tmp_path):
    program = "import sys, castsearch.cli.main, castsearch.web.app as web; web.create_app({'CASTSEARCH_DATA_DIR': '.'})"
    loaded = subprocess.check_output([sys.executable, "-c", f"{program}; print(*sys.modules)"], cwd=tmp_path, text=True)

    assert "fastapi" in loaded.split() and {"mcp", "mcp_types"}.isdisjoint(loaded.split())
