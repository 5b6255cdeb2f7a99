import contextlib

import httpx
import httpx2
import pytest
from fastapi.testclient import TestClient
from mcp.client.streamable_http import streamable_http_client

from castsearch.web.app import create_app
from tests.assisting import EVERY_CALL, SECRETS, call_tools
from tests.conftest import OWNER
from tests.servers import served


@pytest.fixture(scope="module")
def address(mixed_archive):
    with served(create_app(mixed_archive.whole | {"CASTSEARCH_CORS_ORIGINS": "https://friend.example"})) as running:
        yield running


@contextlib.asynccontextmanager
async def transport(address, headers=None):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as client,
        streamable_http_client(f"{address}/mcp", http_client=client) as streams,
    ):
        yield streams


def post(client, tool="search", headers=None, path="/mcp", **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return client.post(path, json=message, headers={"Accept": "application/json, text/event-stream", **(headers or {})})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_only_the_token_brings_private_shows(address, mode):
    owners = call_tools(transport(address, OWNER), *EVERY_CALL[:3], mode=mode)
    visitors = call_tools(transport(address), *EVERY_CALL, mode=mode)

    assert SECRETS.search(owners[2]) and not SECRETS.search("".join(visitors))
    link = visitors[1].partition("Link: ")[2].split()[0]
    assert link.startswith(address) and "The walrus slept" in httpx.get(link, trust_env=False).text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://stranger.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://friend.example"}, 200),
        ({"Host": "stranger.example"}, 400),
        ({"Host": "localhost", "Origin": "http://localhost"}, 200),
        ({"Content-Type": "text/plain"}, 400),
    ],
)
def test_another_sites_page_is_refused(address, headers, status):
    with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        assert post(client, "list_shows", headers).status_code == status


def test_what_is_no_message_is_refused(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=120) as client:
        headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
        assert post(client, query="tide " * 20_000).status_code == 413
        assert client.post("/mcp", content="{", headers=headers).status_code == 400
        assert client.get("/mcp", headers=headers).status_code == 405


def test_searches_count_against_the_apis_limit_and_links_take_the_prefix(mixed_archive):
    more = {"CASTSEARCH_SEARCHES_PER_MINUTE": "2", "CASTSEARCH_PUBLIC_URL": "https://example.org/radio"}
    with TestClient(create_app(mixed_archive.whole | more), base_url="https://example.org") as client:
        client.get("/api/v1/search?q=tide").raise_for_status()
        first, second, owners, listing = (
            post(client, path="/radio/mcp", **call).json()["result"]
            for call in (
                {"query": "tide"},
                {"tool": "trends"},
                {"query": "tide", "headers": OWNER},
                {"tool": "list_shows"},
            )
        )

    assert "Link: https://example.org/radio/episodes/" in first["content"][0]["text"]
    assert second["isError"] and "past the search limit of 2 a minute" in second["content"][0]["text"]
    assert not owners["isError"] and not listing["isError"]
