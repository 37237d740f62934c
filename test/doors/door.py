"""Plays conversations through the decorator. The tools and the person are in serve.test.ts, on the other end of a pipe."""

import asyncio
import json
import sys

from shieldlang import Shield


def consult(**message):
    print(json.dumps(message))
    answer = json.loads(input())
    if "error" in answer:
        raise OSError(answer["error"])
    return answer.get("result")


def plain_tool(**arguments):
    return consult(run=arguments)


async def async_tool(**arguments):
    return consult(run=arguments)


url, name, state = sys.argv[1:]
agent = Shield(url).agent(name, state=lambda *_: json.loads(state), approve=lambda _: consult(ask=True))

for line in sys.stdin:
    script = json.loads(line)
    is_async = script["kind"] == "async"
    with agent.session() as session:
        for step in script["steps"]:
            if isinstance(step, str):
                session.user(step)
                continue
            tool = agent.tool(async_tool if is_async else plain_tool, name=step["tool"])
            try:
                output = asyncio.run(tool(**step["arguments"])) if is_async else tool(**step["arguments"])
            except Exception as error:
                output = str(error)
            print(json.dumps({"show": output}))
