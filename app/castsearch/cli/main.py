"""The `castsearch` command."""

from typing import Any

import click

from castsearch.cli import (
    add,
    alerts,
    backup,
    chapters,
    export,
    feeds,
    library,
    review,
    search,
    serve,
    speaker,
    spelling,
    status,
    sync,
    topics,
    transcribe,
)
from castsearch.cli.common import printable
from castsearch.cli.stopping import stopping_on_sigterm
from castsearch.garbage import collect_less_often
from castsearch_ingest.errors import BadInput, CastsearchError, is_panic


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """Whatever the user can mend is one line, not a traceback."""
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough.
        except BadInput as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            raise SystemExit(2) from error
        except (CastsearchError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error
        except Exception as error:
            from castsearch.store.database import describe_failure

            if reason := describe_failure(error):
                raise click.ClickException(reason) from error
            raise
        except BaseException as error:
            if is_panic(error):
                raise click.ClickException("The index failed. `castsearch sync` checks it and rebuilds it.") from error
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="castsearch")
@click.pass_context
def main(context: click.Context) -> None:
    """Search podcasts and other recorded speech.

    Start with `castsearch add FEED_OR_FOLDER`, then `castsearch sync` and `castsearch serve`.
    """
    collect_less_often()
    context.with_resource(stopping_on_sigterm())


main.add_command(add.add)
main.add_command(sync.sync)
main.add_command(transcribe.transcribe)
main.add_command(topics.train)
main.add_command(topics.retrain)
main.add_command(topics.topics)
main.add_command(feeds.feeds)
main.add_command(search.search)
main.add_command(alerts.alerts)
main.add_command(status.status)
main.add_command(serve.serve)
main.add_command(serve.demo)
main.add_command(serve.mcp)
main.add_command(serve.token)
main.add_command(library.list_)
main.add_command(library.edit)
main.add_command(library.remove)
main.add_command(review.removed)
main.add_command(review.held)
main.add_command(library.retry)
main.add_command(library.dismiss)
main.add_command(speaker.speaker)
main.add_command(spelling.spelling)
main.add_command(export.export)
main.add_command(chapters.chapters)
main.add_command(chapters.summary)
main.add_command(backup.backup)
main.add_command(backup.restore)
