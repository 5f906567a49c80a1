"""The console's web application."""

from fastapi import FastAPI

from ..service.service import Service


def console_app(service: Service) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.service = service
    return app
