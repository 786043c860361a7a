"""The key that tickets are signed with."""

from askback.serve.desk import Desk


async def shared_secret(desk: Desk) -> bytes:
    answered = await desk.turn("tickets", {"request_id": "key"}, owner="askback")
    return answered.state.conversation.encode()
