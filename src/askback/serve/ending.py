"""The route by which a gateway says that a caller has hung up."""

from fastapi import APIRouter, HTTPException, Request, Response

from askback.serve import schemas
from askback.serve.desk import Desk
from askback.serve.guard import owner_of

router = APIRouter(responses=schemas.ERRORS, tags=["Conversations"])


@router.post("/v1/conversations/{conversation:path}/end", status_code=204)
async def end_conversation(request: Request, conversation: str) -> Response:
    """End it now, as going idle would, and erase its private values. Its other records stay."""
    desk: Desk = request.app.state.desk
    if not await desk.end(conversation, owner_of(request)):
        raise HTTPException(404, "no conversation has this id")
    return Response(status_code=204)
