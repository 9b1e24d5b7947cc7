"""A Dask cluster as an executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from panocrop.errors import OptionError, PanocropError

# How long a scheduler has to answer. Less reports a wrong address sooner, but a busy one as absent.
CONNECT_SECONDS = 3


class ClusterError(PanocropError):
    """No Dask scheduler answers."""


@contextmanager
def dask_executor(address: str, note: Callable[[str], object] | None = None) -> Iterator[Executor]:
    """An executor on the scheduler at `address`, such as "tcp://head:8786".

    The scheduler and its workers need panocrop installed, and the workers must see the files
    under the same paths. `note` hears if there are no workers yet.
    """
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("a cluster needs Dask; install panocrop's `dask` extra") from None

    if not address.strip():
        raise OptionError("the scheduler's address is empty; give it as tcp://HOST:PORT")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise ClusterError(
            f"no Dask scheduler answers at {address}; check the address, and that it is running"
        ) from error
    except (ValueError, TypeError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise OptionError(f"{address!r} is no scheduler's address ({cause})") from error
    with client:
        if note and not client.nthreads():
            note(f"the scheduler at {address} has no workers yet; waiting for one")
        # Writing a file is not pure: Dask must not answer from its memory of an equal task.
        yield client.get_executor(pure=False)
