"""Files that the app serves itself, so that the browser loads nothing from outside."""

import gzip
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

STATIC = Path(__file__).parent / "static"
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def read_static(*names: str, folder: Path = STATIC) -> str:
    """Return the text of some files in ``folder``, joined."""
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


@cache
def _compressed_plotly() -> bytes:
    """Compress the file once. Streamlit's middleware would do it again for every visitor."""
    return gzip.compress(PLOTLY_JS.read_bytes(), compresslevel=3)


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "max-age=86400", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(PLOTLY_JS, media_type="text/javascript", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed_plotly(), media_type="text/javascript", headers=headers)


# Streamlit does not put server.baseUrlPath before an app's own routes, so this takes any prefix.
ASSET_ROUTES = [Route("/{base:path}pu-lab/plotly.min.js", _plotly)]
