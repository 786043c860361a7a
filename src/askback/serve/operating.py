"""Routes for whoever runs the server."""

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from askback.serve import schemas
from askback.serve.bodies import json_response
from askback.serve.desk import Desk
from askback.serve.feeds import coverage
from askback.serve.reloading import ReloadError

router = APIRouter(responses=schemas.ERRORS, tags=["Operating"])


@router.get("/health", responses={200: {"model": schemas.Health}, 503: {"model": schemas.Health}})
async def health(request: Request) -> Response:
    """503 while the store is out of reach; `degraded` if a timetable does not cover today."""
    desk: Desk = request.app.state.desk
    reachable = await desk.records.reachable()
    feeds = list(coverage(desk.agent.domain, desk.settings.now))
    status = "ok" if all(feed.covers_today for feed in feeds) else "degraded"
    report = {
        "status": status if reachable else "unavailable",
        "store": "ok" if reachable else "unreachable",
        "feed_expires": min((feed.expires for feed in feeds), default=None),
        "feeds": [feed._asdict() for feed in feeds],
    }
    return json_response(report, 200 if reachable else 503)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(request: Request) -> Response:
    """This server's counts and times, for Prometheus."""
    desk: Desk = request.app.state.desk
    desk.metrics.feed_days.clear()
    for feed in coverage(desk.agent.domain, desk.settings.now):
        desk.metrics.feed_days.labels(feed.task).set(feed.days_left)
    return Response(generate_latest(desk.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.post("/v1/reload", status_code=204)
async def reload(request: Request) -> Response:
    """Take new data or training. 409 says why the old agent stays."""
    try:
        await request.app.state.reloader.reload()
    except ReloadError as error:
        raise HTTPException(409, str(error)) from None
    return Response(status_code=204)


@router.get("/v1/unconfirmed", responses={200: {"model": list[schemas.Unconfirmed]}})
async def list_unconfirmed(request: Request) -> Response:
    """The bookings that may or may not have been made, oldest first."""
    desk: Desk = request.app.state.desk
    return json_response(await desk.offload(desk.records.unconfirmed))


@router.delete("/v1/unconfirmed", status_code=204)
async def dismiss_unconfirmed(request: Request, key: str) -> Response:
    """Take a booking off the list, once it has been checked. It is still never started again."""
    desk: Desk = request.app.state.desk
    if not key.isalnum() or not await desk.offload(desk.records.effects.dismiss, key):
        raise HTTPException(404, "no unconfirmed booking has this key")
    return Response(status_code=204)
