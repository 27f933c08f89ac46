"""A small MCP server with 100 tools in pages: on stdio, or on HTTP given a socket."""

import asyncio
import base64
import io
import sys

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from PIL import Image

NAMES = [*(f"filler_{number}" for number in range(98)), "sleep", "paint"]


async def list_tools(context, params):
    start = int(params.cursor) if params and params.cursor else 0
    tools = [types.Tool(name=name, input_schema={"type": "object"}) for name in NAMES[start:][:30]]
    return types.ListToolsResult(tools=tools, next_cursor=str(start + 30) if start < 90 else None)


async def call_tool(context, params):
    if params.name == "sleep":
        await asyncio.sleep(600)
    Image.new("RGB", (2, 2)).save(buffer := io.BytesIO(), "PNG")
    data = (params.arguments or {}).get("data") or base64.b64encode(buffer.getvalue()).decode()
    picture = types.ImageContent(data=data, mime_type="image/png")
    return types.CallToolResult(
        content=[types.TextContent(text=f"painted {params.arguments}"), picture]
    )


async def on_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    peer = Server("peer", on_list_tools=list_tools, on_call_tool=call_tool)
    if sys.argv[1:]:
        import uvicorn

        uvicorn.run(peer.streamable_http_app(), fd=int(sys.argv[1]), log_level="error")
    else:
        asyncio.run(on_stdio(peer))
