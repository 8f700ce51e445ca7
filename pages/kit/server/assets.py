"""Files that the app serves itself, so that the browser loads nothing from outside."""

import hashlib

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pages.kit.server.compression import compressed
from pu_core.studies.offline import PAGES, PLOTLY_JS
from pu_core.studies.offline import read as read

STATIC = PAGES / "kit" / "static"
# Each JavaScript module by its path under pages/, which is also how the others import it.
MODULES = {path.relative_to(PAGES).as_posix(): path for path in sorted(PAGES.rglob("*.js"))}
MODULES["plotly.min.js"] = PLOTLY_JS

# Any change to a script changes every script's address, so a browser may keep them for ever.
_digest = hashlib.sha256(b"".join(path.read_bytes() for path in MODULES.values()))
SCRIPTS_URL = f"pu-lab/{_digest.hexdigest()[:12]}"


def importing(*names: str) -> str:
    """Return JavaScript that gives an array of these modules, whatever the server's base path."""
    imports = (f'import(new URL("{SCRIPTS_URL}/{name}", document.baseURI))' for name in names)
    return f"await Promise.all([{', '.join(imports)}])"


def _script(request: Request) -> Response:
    path = MODULES.get(request.path_params["name"])
    return compressed(request, path) if path else Response(status_code=404)


# Streamlit does not put server.baseUrlPath before an app's own routes, so this takes any prefix.
ASSET_ROUTES = [Route(f"/{{base:path}}{SCRIPTS_URL}/{{name:path}}", _script)]
