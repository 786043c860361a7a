import asyncio
import threading

from askback.serve.workers import Workers


def test_work_past_the_limit_waits_its_turn_and_failures_free_their_thread():
    free, done = threading.Event(), []

    async def main():
        workers = Workers("test", 1)
        jobs = [workers(free.wait, 10), workers(next, iter(())), workers(int, "x")]
        jobs += [workers(done.append, number) for number in range(3)]
        jobs[4].cancel()
        assert done == []
        free.set()
        results = await asyncio.gather(*jobs, return_exceptions=True)
        workers.close()
        return results

    assert [type(result) for result in asyncio.run(main())[:3]] == [bool, RuntimeError, ValueError]
    assert done == [0, 2]
