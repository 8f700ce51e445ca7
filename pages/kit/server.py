"""What holds for the whole server process."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import scipy.linalg  # noqa: F401  (loads the second BLAS, so that it is limited too)
from streamlit import net_util
from threadpoolctl import threadpool_limits


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # A connection from an unknown origin would make Streamlit ask an outside service for this
    # machine's public address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    # Each visitor has a thread already, and one visitor's fit must not take every core.
    with threadpool_limits(1):
        yield
