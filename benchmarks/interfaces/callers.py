"""The five interfaces. Each makes a call ready to be timed, and can list what it offers that no call reaches."""

import inspect
import itertools
import re
import subprocess
import sys
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import httpx
from fastapi.routing import iter_route_contexts

from castsearch import Castsearch
from castsearch.cli.main import main as commands
from castsearch.web.access import COOKIE
from castsearch.web.app import create_app
from castsearch.web.pages.assets import static_path
from castsearch.web.rendering.forms import form_token

API = "/api/v1/"


class Failed(Exception):
    pass


class Target(NamedTuple):
    archive: Castsearch
    settings: dict
    port: int | None = None  # Of its server.


class Library:
    def __init__(self, target):
        self._archive = target.archive

    def prepare(self, call, values):
        (name, *arguments), keywords = values.fill(call)

        def run():
            if isinstance(result := getattr(self._archive, name)(*arguments, **keywords), Iterator):
                deque(result, maxlen=0)

        return run

    @staticmethod
    def missed(calls):
        methods = {name for name, _ in inspect.getmembers(Castsearch, inspect.isfunction) if not name.startswith("_")}
        return methods - {call.split()[0] for call in calls}


class Commands:
    """Each is a whole process. Its input is empty, so `mcp` only starts and ends."""

    def __init__(self, target):
        self._settings = target.settings

    def prepare(self, call, values):
        return partial(self._run, [sys.executable, "-m", "castsearch", *map(str, values.fill(call).words)])

    def _run(self, arguments):
        ended = subprocess.run(arguments, input="", env=self._settings, capture_output=True, text=True)
        if ended.returncode:
            raise Failed(ended.stderr[-500:])

    @staticmethod
    def missed(calls):
        names = {name for name in _command_names(commands) if name != "serve"}  # Its start is timed apart.
        return {name for name in names if not any(f"{call} ".startswith(f"{name} ") for call in calls)}


def _command_names(group):
    for name, command in group.commands.items():
        is_group = isinstance(command, click.Group)
        yield from [name] if not is_group or command.invoke_without_command else []
        yield from (f"{name} {inner}" for inner in _command_names(command)) if is_group else []


class Api:
    """As the owner, over loopback. A call with no method is a GET."""

    root = API

    def __init__(self, target):
        self._archive = target.archive
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{target.port}", timeout=None, trust_env=False)

    def prepare(self, call, values):
        words, fields = values.fill(call, has_address=True)
        method, address = ["GET", *words][-2:]
        return partial(self._send, self._client.build_request(method, self.root + address, **self._options(fields)))

    def _options(self, fields):
        body = {"content": fields["body"].read_bytes()} if "body" in fields else {"json": fields or None}
        return body | {"headers": {"Authorization": f"Bearer {self._archive.token()}"}}

    def _send(self, request):
        if (answer := self._client.send(request)).is_error:
            raise Failed(f"{answer.status_code} {answer.text[:500]}")
        return answer

    @classmethod
    def missed(cls, calls):
        reached = {_route_of(cls.root, call) for call in calls} | {"POST /mcp"}
        return {name for name in _routes() if (f" {API}" in name) == (cls.root == API)} - reached


@cache
def _routes():
    with TemporaryDirectory() as folder:
        app = create_app({"CASTSEARCH_DATA_DIR": folder})
        app.state.site.archive.close()
    return {f"{min(route.methods)} {route.path}": route for route in iter_route_contexts(app.routes)}


def _route_of(root, call):
    method, address = re.match(r"(?:([A-Z]+) )?([^ ?]*)", call).groups("GET")
    path = root + address.replace("{static}", static_path())
    for name, route in _routes().items():
        if method in route.methods and route.path_regex.match(path):
            return name
    return None


class Pages(Api):
    """Signed in. The time of a form is that of its answer, without the page that it leads to."""

    root = ""

    def _options(self, fields):
        if not self._archive.has_session(self._client.cookies.get(COOKIE, "")):
            self._client.post("/sign-in", data={"token": self._archive.token()})
        files = {name: (path.name, path.read_bytes()) for name, path in fields.items() if isinstance(path, Path)}
        data = {name: fields[name] for name in fields.keys() - files}
        return {"data": data | {"csrf": form_token(self._client.cookies[COOKIE])}, "files": files or None}


class Mcp(Api):
    """Over HTTP. `castsearch mcp` runs the same tools."""

    _ids = itertools.count()

    def prepare(self, call, values):
        (tool,), arguments = values.fill(call)
        asked = {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        options = self._options({"jsonrpc": "2.0", "id": next(self._ids), **asked})
        options["headers"]["Accept"] = "application/json, text/event-stream"
        return partial(self._call, self._client.build_request("POST", "/mcp", **options))

    def _call(self, request):
        if "error" in (answer := self._send(request).json()) or answer["result"].get("isError"):
            raise Failed(str(answer)[:500])

    @staticmethod
    def missed(calls):
        from castsearch.assistant.tools import TOOLS

        return TOOLS.keys() - {call.split()[0] for call in calls}


CALLERS = {"api": Api, "pages": Pages, "mcp": Mcp, "library": Library, "commands": Commands}
