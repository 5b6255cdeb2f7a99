"""The process in which this machine recognises speech. Its threads share one copy of the model.

Only that process imports the recogniser's libraries, so jobs are given by name.
"""

from pathlib import Path

from castsearch.jobs.child import ChildProcess, Named

plan_spans = Named("castsearch_ingest.speech.recognition:plan_spans")
recognise_span = Named("castsearch_ingest.speech.recognition:recognise_span")
find_speakers = Named("castsearch_ingest.speech.speakers:find_speakers")

_load = Named("castsearch_ingest.speech.whisper:load")
_ONE_BLAS_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
# Each encoder layer takes a buffer of 72 MB or so, which glibc maps and unmaps each time. Without huge pages, the
# page faults would take a fifth of all the time. Keeping such buffers in the heap would fragment it without bound.
_MALLOC = {"hugetlb": 1, "arena_max": 1, "mmap_threshold": 2**23, "trim_threshold": 2**27}
_HEAP_SETTINGS = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items())}
_SAMPLE_MS = 6000


def speech_process() -> ChildProcess:
    return ChildProcess(_ONE_BLAS_THREAD | _HEAP_SETTINGS)


def warm_up(process: ChildProcess, model: str) -> None:
    """Start the process and have it load a model, without waiting. The first real job meets any error again."""
    process.submit(_hold, _load, model, recognise_span)


def try_model(model: str) -> None:
    """Recognise a few seconds of known speech. A crash here is the model's fault, and no recording's."""
    recognise_span(min((Path(__file__).parents[1] / "demo_audio").glob("*.mp3")), 0, _SAMPLE_MS, model, "en")


def _hold(load: Named, model: str, *to_import: Named) -> None:
    """Load a model, which stays in the process. A `Named` argument has its module imported on arrival."""
    load(model)
