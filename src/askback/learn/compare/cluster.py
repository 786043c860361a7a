"""Run jobs on a Dask cluster, and give their results in order.

Each job carries all that it needs, so a worker needs no files, and its death loses nothing.
"""

import asyncio
import hashlib
import logging
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from askback.errors import AskbackError, InputError

T = TypeVar("T")

CONNECT_SECONDS = 4
EMPTY_SECONDS = 60  # How long a cluster may be without workers.
_AHEAD = 4  # Jobs sent for each of the cluster's threads.
_PACKAGE = Path(__file__).parents[2]


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask: pip install 'askback[cluster]'") from None
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # What they would log is raised too.
    try:
        asyncio.run(asyncio.wait_for(_probe(address), CONNECT_SECONDS))
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = str(error) or f"no answer within {CONNECT_SECONDS} s"
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {cause}") from None
    with client:
        yield client


async def _probe(address: str) -> None:
    """A client would wait for ever on something that listens but is no scheduler."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as other:
        if (kind := (await other.identity())["type"]) != "Scheduler":
            raise ValueError(f"that is a {kind}")


def on_cluster(client: Any, jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    import cloudpickle  # type: ignore[import-untyped]

    def run(payload: bytes) -> Any:  # Sent by value, so the scheduler needs no askback.
        return pickle.loads(payload)()

    sent: deque[Any] = deque()
    for module in _own_modules():
        cloudpickle.register_pickle_by_value(module)
    ahead = _AHEAD * max(_threads(client), 1)
    for job in jobs:
        payload = cloudpickle.dumps(partial(_run_checked, _version(), cloudpickle.dumps(job)))
        if client.status != "running":
            raise InputError("the cluster's scheduler was lost")
        sent.append(client.submit(run, payload, pure=False))
        while len(sent) >= ahead:
            yield _result(client, sent.popleft())
            ahead = _AHEAD * max(_threads(client), 1)
    while sent:
        yield _result(client, sent.popleft())


def _threads(client: Any) -> int:
    try:
        return int(sum(client.nthreads().values()))
    except (OSError, RuntimeError, AttributeError) as error:
        raise InputError(f"the cluster's scheduler was lost: {error}") from None


def _result(client: Any, future: Any) -> Any:
    staffed = time.monotonic()
    while True:
        try:
            return future.result(timeout=2)
        except TimeoutError:
            staffed = time.monotonic() if _threads(client) else staffed
            if time.monotonic() - staffed > EMPTY_SECONDS:
                raise InputError(f"the cluster has had no workers for {EMPTY_SECONDS} s") from None
        except AskbackError:
            raise
        except ImportError as error:
            raise InputError(f"a worker lacks a package; install it there: {error}") from None
        except (Exception, asyncio.CancelledError) as error:
            raise InputError(f"the cluster failed: {type(error).__name__}: {error}") from None


def _run_checked(version: str, job: bytes) -> Any:
    if version != _version():
        raise InputError("a worker has another version of askback; install the same one on all")
    return pickle.loads(job)()


@cache
def _version() -> str:
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _own_modules() -> Iterator[Any]:
    """The user's modules that are not installed, and so are not on the workers."""
    for module in list(sys.modules.values()):
        file = vars(module).get("__file__") if hasattr(module, "__dict__") else None
        if not isinstance(file, str) or not file.endswith(".py"):
            continue
        path = Path(file)
        installed = {"site-packages", "dist-packages"} & {*path.parts}
        known = module.__name__.partition(".")[0] in {*sys.stdlib_module_names, "askback"}
        if not installed and not known and module.__name__ in sys.modules:
            yield module
