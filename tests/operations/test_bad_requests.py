"""Schemathesis, against the OpenAPI document."""

import os
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from castsearch.web.app import create_app
from tests.conftest import OWNER
from tests.podcasts import item, opml, rss
from tests.servers import served
from tests.sounds import encoded, sweep

EXAMPLES = int(os.environ.get("TEST_EXAMPLES", "12"))


@pytest.fixture
def address(environment, castsearch, show, monkeypatch):
    (show / "astronomy-0.wav").write_bytes(encoded(sweep(5)))
    castsearch("add", show)
    castsearch("train")
    app = create_app(environment)
    monkeypatch.setattr(app.state.site.archive.runtime.background, "request", lambda *_: None)
    with served(app) as running:
        yield running


def confine(case, feed):
    """The only address that the server is ever asked to fetch is our own feed's."""
    if isinstance(case.body, dict) and isinstance(case.body.get("url"), str):
        case.body["url"] = f"{feed}?{quote(case.body['url'], safe='', errors='replace')}"
    if case.path.endswith("/opml") and case.method.upper() == "POST":
        case.body = opml(feed)[: len(repr(case.body)) * 20]


def test_no_generated_request_gets_a_server_error(address, server):
    feed = server.serve("/feed", rss(item(1, audio=None)))
    schema = schemathesis.openapi.from_url(f"{address}/openapi.json")
    schemathesis.serializer.alias("text/x-opml", "text/plain")
    operations = sorted((each.ok() for each in schema.get_all_operations()), key=lambda each: each.method == "delete")
    assert len(operations) > 35
    failures, succeeded = {}, set()

    for operation in operations:

        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode), st.booleans())
        def ask(case, use_any_ids):
            confine(case, feed)
            if case.path_parameters and not use_any_ids:  # A random id names nothing, and gets no further than 404.
                case.path_parameters = dict.fromkeys(case.path_parameters, 1)
            answer = case.call(base_url=address, headers=OWNER, allow_redirects=False)
            if answer.status_code >= 500:
                failures[case.operation.label] = case.as_curl_command()
            elif answer.status_code < 300:
                succeeded.add(case.operation.label)
                case.validate_response(answer, checks=[schemathesis.checks.response_schema_conformance])
            elif answer.status_code >= 400 and case.method.upper() != "HEAD":
                assert answer.json()["status"] == answer.status_code

        ask()
    assert not failures
    assert len(succeeded) > len(operations) / 2
