"""`castsearch search`."""

import shlex
from typing import TYPE_CHECKING, Any, get_args

import click

from castsearch.cli.common import open_archive, printable
from castsearch.search.request import MOST_HITS, Filters, Grouping, Mode, SearchRequest, Sort
from castsearch.text.clock import clock
from castsearch.text.numbers import counted

if TYPE_CHECKING:
    from castsearch.search.answer import Counts, Hit, SearchAnswer


# Unknown options are let through, so that a query may hold -word.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@click.option("--mode", type=click.Choice(get_args(Mode)), default="best", show_default=True)
@click.option("--show", "shows", metavar="NAME", multiple=True, help="Only this show, by title or id.")
@click.option("--speaker", "speakers", metavar="NAME", multiple=True, help="Only this speaker.")
@click.option("--from", "date_from", metavar="DATE", help="From this year, month or day.")
@click.option("--to", "date_to", metavar="DATE", help="Up to and including this year, month or day.")
@click.option("--sort", type=click.Choice(get_args(Sort)), default="relevance", show_default=True)
@click.option("--group", type=click.Choice(get_args(Grouping)), help="Gather the hits under each episode or speaker.")
@click.option("--any-speaker", is_flag=True, help="Read a speaker's name in a question as ordinary words.")
@click.option("--ads/--no-ads", default=None, help="Rank ads as speech, or leave them out. By default they come last.")
@click.option("--related/--no-related", default=None, help="List hits that do not say the whole query, or never.")
@click.option("--counts", is_flag=True, help="With --json, count the hits by show and speaker too.")
@click.option("--limit", type=click.IntRange(1, MOST_HITS), default=10, show_default=True)
@click.option("--cursor", help="The previous page's next_cursor.")
@click.option("--json", "as_json", is_flag=True, help="Print the API's answer.")
def search(
    query: tuple[str, ...],
    mode: Mode,
    sort: Sort,
    limit: int,
    cursor: str | None,
    group: Grouping | None,
    any_speaker: bool,
    ads: bool | None,
    related: bool | None,
    counts: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Search the archive, private shows included, with no server."""
    from castsearch.search.answer import to_json

    if unknown := [word for word in query if word.startswith("--") and len(query) > 1]:
        raise click.NoSuchOption(unknown[0])
    asked = (" ".join(query), mode, Filters(**filters), sort, limit, cursor, counts or not as_json, related)
    answer = open_archive().answer(SearchRequest(*asked, group=group, infer_speaker=not any_speaker, ads=ads))
    if as_json:
        click.echo(to_json(answer))
    else:
        _print_preface(answer, with_ads=bool(ads))
        _print_answer(answer)


def _print_preface(answer: "SearchAnswer", with_ads: bool) -> None:
    """Say what there is to know before reading the hits."""
    lines, counts = [answer.note] if answer.note else [], answer.counts
    if counts and answer.hits and not answer.understood:
        in_ads = f" --ads counts {counts.ads:,} more in ads." if counts.ads and not with_ads else ""
        click.echo(_tally(counts) + in_ads, err=True)  # So that a plain answer's first line is its first hit.
    if answer.did_you_mean:
        lines.append(f"Did you mean: {answer.did_you_mean}")
    if answer.heard_as:
        lines.append("Possibly heard as: " + ", ".join(f"{each.text} {each.count:,}" for each in answer.heard_as))
        lines.append(f"To count one too: castsearch search {shlex.quote(answer.heard_as[0].query)}")
    lines += [f"Speaker: {each.name} ({counted(each.segments, 'segment')})" for each in answer.speakers]
    lines += [f"Episode: {each.title} (episode {each.id})" for each in answer.episodes]
    if lines:
        click.echo("\n".join(map(printable, lines)) + "\n")


def _tally(counts: "Counts") -> str:
    if not counts.total:
        return "No segment says it outside ads." if counts.ads else "These results are only related."
    said = f"{counted(counts.total, 'segment')} {'says' if counts.total == 1 else 'say'} it"
    if counts.left_out:
        return f"{said}. --related adds {counts.left_out:,} related."
    return f"{said}; {counts.related:,} more related." if counts.related else f"{said}."


def _print_answer(answer: "SearchAnswer") -> None:
    if answer.understood and answer.understood.label:
        click.secho(printable(answer.understood.label) + " (--any-speaker turns this off)\n", dim=True)
    for group in answer.groups or ():
        click.secho(printable(f"{group.name or 'Unnamed speaker'} ({group.count:,})") + "\n", underline=True)
        for hit in group.hits:
            _print_hit(hit)
    for hit in () if answer.groups else answer.hits:
        _print_hit(hit)
    if answer.next_cursor:
        click.echo(f"More: --cursor {answer.next_cursor}\n")
    for topic in answer.topics:
        weight = f"cosine {topic.cosine:.2f}" if topic.probability is None else f"{topic.probability:.1%}"
        click.echo(printable(f"Topic {topic.id} “{topic.label}” ({weight}): {', '.join(topic.keywords)}"))
    if answer.topics_note and answer.topics_note != answer.note:
        click.echo(printable(answer.topics_note))


def _print_hit(hit: "Hit") -> None:
    episode, text = hit.episode, printable(hit.snippet.text)
    when = None if hit.match_time is None else clock(hit.match_time, hit.time_is_estimate)
    about = (episode.show.title, episode.published and episode.published.date().isoformat(), hit.speaker, when)
    for start, end in reversed(hit.snippet.highlights):
        text = text[:start] + click.style(text[start:end], fg="yellow", bold=True) + text[end:]
    click.echo(
        click.style(printable(episode.title), bold=True) + printable("".join(f" · {each}" for each in about if each))
    )
    if hit.asked:
        click.secho(printable(f"  {hit.asked.speaker or 'Asked'}: {hit.asked.text}"), italic=True)
    click.echo(f"  {text}")
    if hit.watch_url:
        click.echo(f"  Watch: {hit.watch_url}")
    click.secho(
        printable(f"  {'. '.join(reason.text for reason in hit.reasons)} (episode {episode.id})") + "\n", dim=True
    )
