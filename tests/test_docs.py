import re
import shlex
from pathlib import Path

import attrs
import click
import pytest

from castsearch.cli.main import main
from castsearch.settings import Settings
from castsearch.web.app import create_app

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]


def commands(group, path="castsearch"):
    for name, command in group.commands.items():
        yield f"{path} {name}"
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")


def test_the_settings_page_lists_exactly_the_settings():
    names = {field.metadata["environ_config"].name for field in attrs.fields(Settings)}
    assert (
        set(re.findall(r"^\| `(CASTSEARCH_\w+)`", (DOCS / "reference/settings.md").read_text(), re.MULTILINE)) == names
    )


def test_every_command_is_documented():
    page = (DOCS / "reference/settings.md").read_text()
    assert [command for command in commands(main) if not re.search(f"`{command}[ `]", page)] == []


def test_every_example_command_is_accepted():
    examples = re.findall(r"^(?:\$ )?castsearch (.+)", "\n".join(page.read_text() for page in PAGES), re.MULTILINE)
    assert len(examples) > 20
    for example in examples:
        command, words = main, shlex.split(re.split(r" [|>] ", example)[0], comments=True)
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        # The parser alone, since the files that examples name do not exist.
        _, unused, _ = command.make_parser(click.Context(command)).parse_args(words)
        assert unused == [], example


def test_the_api_page_lists_exactly_the_routes(tmp_path):
    paths = create_app({"CASTSEARCH_DATA_DIR": str(tmp_path)}).openapi()["paths"]
    routes = {f"{method.upper()} {re.sub(r'{.*?}', '{id}', path)}" for path in paths for method in paths[path]}
    assert set(re.findall(r"`((?:GET|POST|PATCH|DELETE) /\S+)`", (DOCS / "reference/api.md").read_text())) == routes


def links(page):
    """The file and the heading that each of a page's relative links names."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / file).resolve() if file else page, heading) for file, heading in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_its_heading(page):
    assert [file for file, _ in links(page) if not file.exists()] == []
    assert [(file.name, heading) for file, heading in links(page) if heading and heading not in anchors(file)] == []


def test_the_index_leads_to_every_page():
    index = DOCS / "README.md"
    assert {page.resolve() for page in DOCS.rglob("*.md") if page != index} <= {file for file, _ in links(index)}
