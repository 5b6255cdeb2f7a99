"""Run the application on a socket that is already bound, in one process or several."""

import os
import socket
import tempfile
from collections.abc import Mapping
from functools import partial
from typing import Any

import uvicorn
from threadpoolctl import threadpool_limits
from uvicorn.supervisors import Multiprocess

from castsearch.garbage import collect_less_often
from castsearch.logs import start_logging
from castsearch.settings import read_settings
from castsearch_ingest.errors import CastsearchError

_FINISH_REQUESTS_SECONDS = 5
_KEEP_ALIVE_SECONDS = 75  # Longer than proxies keep theirs, or a request could meet a connection that is closing.
_HUNG_AFTER_SECONDS = 60


def run_server(environment: Mapping[str, str], listener: socket.socket, workers: int, sync_now: bool) -> None:
    """Returns after SIGINT or SIGTERM, once requests under way have been answered."""
    make_app = partial(_make_app, dict(environment), listener.getsockname()[0], sync_now)
    config = uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=list(read_settings(environment).trusted_proxies),
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_FINISH_REQUESTS_SECONDS,
        timeout_worker_healthcheck=_HUNG_AFTER_SECONDS,
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
        return
    with tempfile.TemporaryDirectory(prefix="castsearch-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        supervisor = Multiprocess(config, [listener])
        supervisor.run()
    if any(worker.exitcode == uvicorn.config.STARTUP_FAILURE for worker in supervisor.processes):
        raise CastsearchError("A web process could not start, for the reason logged above.")


def _make_app(environment: dict[str, str], host: str, sync_now: bool) -> Any:
    collect_less_often()  # A worker does not come through the command line.
    from castsearch.web.app import create_app
    from castsearch.web.gate import is_loopback

    start_logging(read_settings(environment))
    app = create_app(environment, on_loopback=is_loopback(host))
    # After each small product, a BLAS library's other threads would spin on every core for a tenth of a second.
    threadpool_limits(1, "blas")
    if sync_now:
        app.state.site.archive.runtime.background.request("sync")
    return app
