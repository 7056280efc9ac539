"""One server: the HTTP API, and the studio in English at / and in Chinese at /zh/."""

import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline

from deercast.web import deerflow, downloads, routes
from deercast.web.errors import problems_in, status_of
from deercast.web.guard import Guard
from deercast.web.site import Site
from deercast.web.studio import Studio
from deercast.web.ui.mount import mount_studio
from deercore.errors import DeercastError, UsageError

# Open pages hold their event streams for ever.
SHUTDOWN_SECONDS = 1


def create_app(site: Site) -> FastAPI:
    studio = Studio(site)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        await studio.jobs.close()

    app = FastAPIOffline(title="deercast", version=version("deercast"), redoc_url=None, lifespan=lifespan)
    app.state.studio = studio
    app.add_middleware(Guard, site)
    for module in (routes, downloads, deerflow):
        app.include_router(module.router)

    @app.exception_handler(DeercastError)
    def refuse(request: Request, error: DeercastError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_of(error))

    @app.exception_handler(RequestValidationError)
    def refuse_form(request: Request, error: RequestValidationError) -> JSONResponse:
        return JSONResponse({"detail": problems_in(error.errors())}, 422)

    mount_studio(app, studio)
    return app


def run_server(site: Site, port: int) -> None:
    family = socket.AF_INET6 if ":" in site.host else socket.AF_INET
    config = uvicorn.Config(create_app(site), log_level="warning", timeout_graceful_shutdown=SHUTDOWN_SECONDS)
    try:
        listener = socket.create_server((site.host, port), family=family)
    except OSError as error:
        raise UsageError(f"Cannot listen at {site.host}:{port}: {error.strerror}.", "Choose another --port.") from error
    address = f"http://{site.bracketed_host}:{listener.getsockname()[1]}"
    print(f"The studio is at {address} and the API's docs at {address}/docs. Ctrl-C stops it.", file=sys.stderr)
    uvicorn.Server(config).run([listener])
