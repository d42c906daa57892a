"""Drives `fireline mcp` with the official client, in the Python that has it."""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters


async def main(program, url, table):
    server = StdioServerParameters(command=program, args=["mcp"], env={"SPARK_REMOTE": url})
    async with Client(server) as client:
        seen = {"tools/list": [tool.name for tool in (await client.list_tools()).tools]}

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            seen[tool] = result.content[0].text

        await call("databases")
        await call("tables", like=table)
        await call("describe", table=table)
        await call("meta", table=table, count=True)
        await call("profile", source=table)
        await call("suggest", source=table)
        await call("check", source=table, suite=seen["suggest"])
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
