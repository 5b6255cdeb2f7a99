"""`castsearch train` and `castsearch topics`."""

import json

import click

from castsearch.cli.common import ID, finish, open_archive, printable
from castsearch.stages.topics.options import FEWEST_TOPICS, LARGEST_SEED, MODEL_NAMES, MOST_TOPICS
from castsearch.text.numbers import counted


@click.command()
@click.option(
    "--topics", type=click.IntRange(FEWEST_TOPICS, MOST_TOPICS), metavar="K", help="[default: chosen from the data]"
)
@click.option("--model", type=click.Choice(MODEL_NAMES, case_sensitive=False), default="plsi", show_default=True)
@click.option("--seed", type=click.IntRange(0, LARGEST_SEED), metavar="N", default=0, show_default=True)
@click.option("--fresh", is_flag=True, help="Start from the text alone, not from the model in use.")
def train(topics: int | None, model: str, seed: int, fresh: bool) -> None:
    """Train and publish a topic model now. Later syncs retrain with the same options."""

    archive = open_archive()
    published, figures = archive.train(topics, model=model, seed=seed, fresh=fresh), archive.model()
    assert figures is not None
    click.echo(
        f"Trained {model} on {counted(figures.word_count, 'word')}: {counted(figures.topic_count, 'topic')}", nl=False
    )
    click.echo(f" ({published.kept} kept, {published.new} new, {published.retired} retired).")
    if topics and figures.topic_count < topics:
        click.echo(f"The text does not have enough in it for {topics} topics.")
    if figures.perplexity is not None:
        click.echo(f"Held-out perplexity: {figures.perplexity:,.1f}")
    if figures.private:
        click.echo("It learnt from private shows, so its topics need the token.")


@click.command()
def retrain() -> None:
    """Train again with the last options, if the model is stale."""
    finish(open_archive(quiet_under_cron=True).retrain())


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.pass_context
def topics(context: click.Context, as_json: bool) -> None:
    """List the topics, or rename, hide or show one."""
    if context.invoked_subcommand:
        return
    from dataclasses import asdict

    listed = open_archive().topics(hidden=True)
    if as_json:
        click.echo(json.dumps({"items": [asdict(topic) for topic in listed], "next_cursor": None}, ensure_ascii=False))
        return
    if not listed:
        click.echo("There are no topics yet. `castsearch sync` or `castsearch train` finds them.", err=True)
    for topic in listed:
        label = topic.label + (" (hidden)" if topic.hidden else "")
        click.echo(printable(f"{topic.id:>4} {topic.share:6.1%}  {label}: {' '.join(topic.keywords)}"))


@topics.command()
@click.argument("topic_id", metavar="ID", type=ID)
@click.argument("words", metavar="LABEL", nargs=-1, required=True)
def rename(topic_id: int, words: tuple[str, ...]) -> None:
    """Give a topic your own label. An empty one brings back the automatic label."""
    _edit(topic_id, label=" ".join(words))


@topics.command()
@click.argument("topic_id", metavar="ID", type=ID)
def hide(topic_id: int) -> None:
    """Leave a topic out of panels and lists."""
    _edit(topic_id, hidden=True)


@topics.command()
@click.argument("topic_id", metavar="ID", type=ID)
def unhide(topic_id: int) -> None:
    """Bring back a topic that you hid, or that was taken for small talk."""
    _edit(topic_id, hidden=False)


def _edit(topic_id: int, label: str | None = None, hidden: bool | None = None) -> None:

    archive = open_archive()
    archive.edit_topic(topic_id, label=label, hidden=hidden)
    topic = archive.topic(topic_id)
    click.echo(printable(f"Topic {topic.id}: {topic.label}{' (hidden)' if topic.hidden else ''}"))
