import asyncio

from ttt_teach.classroom.limits import Limits
from ttt_teach.classroom.room import Outbox


def test_delivery_ends_when_a_send_never_does():
    sent = []

    async def send(message):
        sent.append(message)
        await asyncio.sleep(3600 if message == "second" else 0)

    outbox = Outbox(Limits(patience_seconds=0.2))
    for message in ("first", "second", "third"):
        outbox.put(message)
    asyncio.run(asyncio.wait_for(outbox.deliver(send), 20))
    assert sent == ["first", "second"]
