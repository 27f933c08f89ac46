"""Streams a reply from any protocol, retrying what may pass."""

import asyncio
import importlib
import json
import random
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from typing import Self, cast
from urllib.parse import urlsplit

import httpx
from httpx_sse import EventSource

from ..records.errors import ImagesRefused, ProviderBusy, ProviderError, ProviderSetupError
from ..records.messages import Json, Part, Reply, Retry
from ..records.text import one_line, redact
from ..settings.endpoints import Endpoint
from .failures import blames_pictures, http_failure, stream_failure
from .wire import Decoder, Prompt, WireProtocol

LONGEST_WAIT = 120
MAX_STREAM_BYTES = 64 << 20
MAX_REPLY_CHARACTERS = 1_000_000
# A local model may read a long prompt for minutes before its first byte.
TIMEOUT = httpx.Timeout(600, connect=15)


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        module = importlib.import_module(f".{endpoint.protocol.replace('-', '_')}", __package__)
        self._protocol = cast(WireProtocol, module)
        address = urlsplit(endpoint.base_url)
        bare_anthropic = endpoint.protocol == "anthropic" and not address.path.endswith("/v1")
        self._base_url = endpoint.base_url + "/v1" * bare_anthropic
        self._http = httpx.AsyncClient(
            headers=self._protocol.headers(endpoint),
            timeout=TIMEOUT,
            # Loading certificates is a tenth of a short run, and plain HTTP uses none.
            verify=address.scheme == "https",
            trust_env=address.hostname not in ("127.0.0.1", "localhost", "::1"),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    async def models(self) -> list[str]:
        with self._transport_errors():
            response = await self._http.get(f"{self._base_url}/models", timeout=15)
        try:
            return sorted(model["id"] for model in response.raise_for_status().json()["data"])
        except (httpx.HTTPStatusError, ValueError, LookupError, TypeError):
            raise http_failure(self.endpoint, response.status_code, response.text, {}) from None

    async def complete(self, prompt: Prompt) -> Reply:
        return [part async for part in self.stream(prompt) if isinstance(part, Reply)][-1]

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Part]:
        """Deltas, then the `Reply`. An attempt that breaks off gives a `cut-off` reply first."""
        body = self._protocol.body(self.endpoint, prompt)
        request = json.dumps(body, separators=(",", ":")).encode()
        for attempt in range(1, self.endpoint.retries + 2):
            decoder = self._protocol.decoder()
            try:
                async with aclosing(self._attempt(request, decoder)) as parts:
                    async for part in parts:
                        yield part
            except ProviderError as error:
                if (partial := decoder.reply()).text or partial.reasoning:
                    yield Reply(text=partial.text, reasoning=partial.reasoning, ending="cut-off")
                if blames_pictures(self.endpoint, error) and prompt.has_pictures:
                    setting = f"providers.{self.endpoint.provider}.images"
                    raise ImagesRefused(f"{error.said} Set {setting} = false.") from None
                if not isinstance(error, ProviderBusy):
                    raise
                delay = self._delay(error, attempt)
                yield Retry(attempt, delay, str(error))
                await asyncio.sleep(delay)
            else:
                yield decoder.reply()
                return

    def _delay(self, error: ProviderBusy, attempt: int) -> float:
        delay = error.retry_after
        if delay is None:
            delay = min(2 ** (attempt - 2), 30) * random.uniform(0.8, 1.2)
        if delay > LONGEST_WAIT:
            raise ProviderError(f"{error} It asks to wait {delay / 60:.0f} minutes before a retry.")
        if attempt > self.endpoint.retries:
            raise ProviderError(
                f"{error} Gave up after {attempt} attempts. Check that the server is running and "
                f"that {self.endpoint.base_url} is its address."
            )
        return round(max(delay, 0), 2)

    async def _attempt(self, request: bytes, decoder: Decoder) -> AsyncGenerator[Part]:
        url = self._base_url + self._protocol.PATH
        headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
        said = 0
        try:
            with self._transport_errors():
                async with self._http.stream("POST", url, content=request, headers=headers) as got:
                    async for data in self._events(got):
                        if failure := stream_failure(self.endpoint, data):
                            raise failure
                        for part in decoder.feed(data):
                            said += len(getattr(part, "text", ""))
                            if said > MAX_REPLY_CHARACTERS:
                                raise _too_long(f"{MAX_REPLY_CHARACTERS:,} characters")
                            yield part
                        if data.get("type") in ("[DONE]", "message_stop", "response.completed"):
                            break
        except (ValueError, AttributeError) as error:
            raise ProviderSetupError(
                f"{self.endpoint.provider}'s reply is not in the {self.endpoint.protocol} protocol "
                f"({type(error).__name__}). Check `protocol` and `base_url`."
            ) from error
        if decoder.reply().ending == "cut-off":
            raise ProviderBusy(f"The reply from {self.endpoint.provider} was cut off.")

    async def _events(self, response: httpx.Response) -> AsyncIterator[Json]:
        response.stream = _Bounded(response.stream)
        kind = response.headers.get("content-type", "")
        if not response.is_success or "html" in kind or "json" in kind:
            await response.aread()
            if response.is_success and '"choices"' in response.text:  # it ignored `stream`
                yield response.json()
                return
            raise http_failure(self.endpoint, response.status_code, response.text, response.headers)
        response.headers["content-type"] = "text/event-stream"  # some proxies say text/plain
        async for event in EventSource(response).aiter_sse():
            if event.data.strip() == "[DONE]":
                yield {"type": "[DONE]"}
            elif event.data:
                try:
                    data = event.json()
                except ValueError:
                    raise ProviderBusy(f"{self.endpoint.provider} sent a garbled reply.") from None
                yield data

    @contextmanager
    def _transport_errors(self) -> Iterator[None]:
        provider = self.endpoint.provider
        try:
            yield
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            reason = one_line(str(error)) or "timed out"
            raise ProviderBusy(
                f"Cannot connect to {provider} at {self.endpoint.base_url}: {reason}."
            ) from None
        except httpx.RequestError as error:
            reason = redact(str(error), filter(None, [self.endpoint.key])) or "it went silent"
            raise ProviderBusy(f"The reply from {provider} was cut off: {reason}.") from None


def _too_long(limit: str) -> ProviderError:
    return ProviderError(
        f"The reply passed the limit of {limit}. Set `max_output_tokens` for this provider."
    )


class _Bounded(httpx.AsyncByteStream):
    """Ends a stream that never would."""

    def __init__(self, stream: object) -> None:
        self._stream = cast(httpx.AsyncByteStream, stream)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_STREAM_BYTES:
                raise _too_long(f"{MAX_STREAM_BYTES >> 20} MB")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
