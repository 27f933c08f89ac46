"""Makes one request to an image model, and accounts for its cost. It is never retried."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from ..providers import network, prices, spending
from ..providers.failures import http_failure, without_key
from ..providers.protocols import images
from ..records.errors import (
    ContextOverflow,
    ProviderError,
    ProviderSetupError,
    UsageError,
    WrongEndpoint,
)
from ..records.messages import Usage
from ..records.text import one_line
from ..settings import hints
from ..settings.endpoints import resolve_model
from ..settings.user import Settings, settings_path
from .paid_requests import MAY_BE_CHARGED, Bill, post_once

MAX_DOWNLOAD_BYTES = 64 << 20
_PICTURE_TOKENS = {"gemini": 1290, "openai-images": 6240}
"""For a reply with no counts: Gemini's usual picture, and OpenAI's largest of our sizes."""


class ImageModel:
    def __init__(self, settings: Settings) -> None:
        if not settings.art.model:
            raise UsageError(
                f'No image model is set. Put model = "PROVIDER/NAME" under [art] in '
                f"{settings_path()}, or use the stock sprites: {hints.command('art', '--help')}"
            )
        self._art = settings.art
        self._endpoint = resolve_model(settings, settings.art.model)
        self.name = self._endpoint.name
        self._protocol = self._art.protocol or self._endpoint.provider
        self._is_gemini = self._protocol == "gemini"
        self.transparent = self._art.transparent and not self._is_gemini
        self._rates: prices.Rates | None = None

    async def check_budget(self, *, in_run: bool) -> None:
        """Call it before `generate`. `budget.dollars` is a run's limit, and holds only in one."""
        endpoint, budget = self._endpoint, self._endpoint.budget
        self._rates = prices.choose_rates(endpoint, await prices.find_listing(endpoint))
        is_limited = (
            budget.dollars_per_day or budget.dollars_per_month or (in_run and budget.dollars)
        )
        if self._rates is None and is_limited:
            raise prices.unknown_price_error(self.name, "`picture`, in dollars for one,")

    async def generate(
        self, prompt: str, pictures: Sequence[bytes], shape: images.Shape, cut_out: bool, bill: Bill
    ) -> bytes:
        """Returns the new picture. `pictures` are PNGs to edit, or whose style to match."""
        request = self._request(prompt, pictures, shape, cut_out)
        estimate = self._cost(*self._estimate(prompt, len(pictures)))
        reserved = estimate or 0
        # The estimate stands wherever the provider may have charged and did not say how much.
        async with spending.charge(self._endpoint, reserved, reserved) as charge:
            bill.is_charged, bill.cost = True, estimate
            try:
                response = await post_once(self._endpoint, request, self._art.timeout, bill)
                if not response.is_success:
                    bill.is_charged = self._may_be_charged(response)
                    raise self._failure(response)
                if counts := images.usage_in(response):
                    bill.cost = self._cost(*counts)
                if self._endpoint.quirks.reports_cost and not self._endpoint.price:
                    charged = images.charge_in(response)
                    bill.cost = bill.cost if charged is None else charged
            finally:
                charge.dollars = bill.cost if bill.is_charged and bill.cost else 0
        if not (picture := images.picture_in(response)):
            raise ProviderError(
                f"{self.name} sent no picture: {self._reason(response)} {MAY_BE_CHARGED}"
            )
        return await self._download(picture) if isinstance(picture, str) else picture

    def _request(
        self, prompt: str, pictures: Sequence[bytes], shape: images.Shape, cut_out: bool
    ) -> dict[str, Any]:
        if self._is_gemini:
            return images.gemini_request(self._endpoint, prompt, pictures, shape)
        options = {"quality": self._art.quality} if self._art.quality else {}
        if cut_out and self.transparent:
            options |= {"background": "transparent", "output_format": "png"}
        if self._protocol == "openrouter":
            return images.openrouter_request(self._endpoint, prompt, pictures, shape, options)
        return images.openai_request(self._endpoint, prompt, pictures, shape, options)

    async def _download(self, url: str) -> bytes:
        """Providers other than OpenAI may answer with a link. It gets no key."""
        link, own = urlsplit(url), urlsplit(self._endpoint.base_url)
        is_own = (link.scheme, link.netloc) == (own.scheme, own.netloc)
        if is_own or (link.scheme == "https" and not network.is_local(url)):
            timeout, content = httpx.Timeout(self._art.timeout, connect=15), bytearray()
            with suppress(httpx.HTTPError, httpx.InvalidURL, *network.CONNECTION_ERRORS):
                async with (
                    network.http_client(url, timeout) as http,
                    http.stream("GET", url) as response,
                ):
                    async for chunk in response.raise_for_status().aiter_bytes():
                        content += chunk
                        if len(content) > MAX_DOWNLOAD_BYTES:
                            break
                if 0 < len(content) <= MAX_DOWNLOAD_BYTES:
                    return bytes(content)
        raise ProviderError(
            f"{self.name} made the picture, but it could not be downloaded. Do not pay for it "
            f"again: save it from {one_line(url, 4000)}"
        )

    def _cost(self, usage: Usage, pictures: prices.PictureUsage) -> float | None:
        return prices.cost(self._rates, usage, pictures) if self._rates else None

    def _estimate(self, prompt: str, pictures: int) -> tuple[Usage, prices.PictureUsage]:
        sent = pictures * prices.TOKENS_PER_PICTURE
        made = _PICTURE_TOKENS["gemini" if self._is_gemini else "openai-images"]
        usage = Usage(input=sent + len(prompt) // prices.BYTES_PER_TOKEN, output=made)
        return usage, prices.PictureUsage(sent, made)

    def _may_be_charged(self, failed: httpx.Response) -> bool:
        """OpenRouter gives a 502 for a picture that was not finished, and charges nothing."""
        status = failed.status_code
        return status >= 500 and (self._protocol, status) != ("openrouter", 502)

    def _failure(self, response: httpx.Response) -> ProviderError:
        failure = http_failure(self._endpoint, response.status_code, response.text, {})
        answer = f"{self.name} answered {response.status_code}: {self._reason(response)}"
        # OpenAI refuses a good key until its organisation is verified for image models.
        if response.status_code == 403 and self._endpoint.key:
            return ProviderSetupError(f"{answer} Check that the key's account may use this model.")
        if isinstance(failure, ProviderSetupError) and not isinstance(failure, WrongEndpoint):
            return failure
        if self._may_be_charged(response):
            return ProviderError(f"{answer} {MAY_BE_CHARGED}")
        if isinstance(failure, WrongEndpoint):
            return ProviderSetupError(f"{answer} Check `model` and `protocol` under [art].")
        if isinstance(failure, ContextOverflow) or response.status_code == 400:
            return ProviderError(f"{answer} Change the prompt, or the settings under [art].")
        return ProviderError(f"{failure} It was not repeated.")

    def _reason(self, response: httpx.Response) -> str:
        try:
            reason = "; ".join(images.reasons_in(response.json()))
        except ValueError:
            reason = "something that is not JSON"
        return one_line(without_key(self._endpoint, reason), 600).rstrip(".") + "."
