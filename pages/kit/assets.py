"""Files that the app serves itself, so that the browser loads nothing from outside."""

import gzip
import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

import plotly
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

PAGES = Path(__file__).parents[1]
STATIC = PAGES / "kit" / "static"
PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
# Each JavaScript module by its path under pages/, which is also how the others import it.
MODULES = {path.relative_to(PAGES).as_posix(): path for path in sorted(PAGES.rglob("*.js"))}

# Any change to a script changes every script's address, so a browser may keep them for ever.
_digest = hashlib.sha256(
    b"".join([plotly.__version__.encode(), *map(Path.read_bytes, MODULES.values())])
)
SCRIPTS_URL = f"pu-lab/{_digest.hexdigest()[:12]}"


def read(*names: str) -> str:
    """Return the text of some files under pages/, joined."""
    return "\n".join((PAGES / name).read_text(encoding="utf-8") for name in names)


def importing(*names: str) -> str:
    """Return JavaScript that gives an array of these modules, whatever the server's base path."""
    imports = (f'import(new URL("{SCRIPTS_URL}/{name}", document.baseURI))' for name in names)
    return f"await Promise.all([{', '.join(imports)}])"


@cache
def _compressed(path: Path) -> bytes:
    """Compress the file once. Streamlit's middleware would do it again for every visitor."""
    return gzip.compress(path.read_bytes(), compresslevel=6)


def _script(request: Request) -> Response:
    path = {**MODULES, "plotly.min.js": PLOTLY_JS}.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return FileResponse(path, media_type="text/javascript", headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(path), media_type="text/javascript", headers=headers)


# Streamlit does not put server.baseUrlPath before an app's own routes, so this takes any prefix.
ASSET_ROUTES = [Route(f"/{{base:path}}{SCRIPTS_URL}/{{name:path}}", _script)]
