"""Makes one request to ElevenLabs for an effect or for music. It is never retried."""

import re
from typing import Any

import httpx

from ..providers import prices, spending
from ..providers.failures import without_key
from ..records.errors import ProviderError, UsageError
from ..records.text import one_line
from ..settings.endpoints import Endpoint
from ..settings.keys import find_key
from ..settings.user import ELEVENLABS_KEY, ELEVENLABS_URL, Settings, settings_path
from .paid_requests import MAY_BE_CHARGED, Bill, post_once
from .stock.specs import PromptSpec

_SECONDS = {"effect": (0.5, 1.0, 30.0), "music": (3.0, 66.0, 600.0)}
"""The least, usual and most. A length is always sent, so that the cost is known beforehand."""


class SoundModel:
    """Makes every check that can be made before paying."""

    def __init__(self, settings: Settings, spec: PromptSpec, *, in_run: bool) -> None:
        self._settings, self._spec = settings.sound, spec
        self._endpoint = _endpoint(settings, spec.kind)
        self.name = self._endpoint.name
        least, usual, most = _SECONDS[spec.kind]
        self.seconds = usual if spec.seconds is None else spec.seconds
        if not least <= self.seconds <= most:
            raise UsageError(f"{spec.name} may last {least:g} to {most:g} s, not {self.seconds:g}.")
        if not spec.prompt.strip():
            raise UsageError(f"The prompt of {spec.name} is empty. Say what it should sound like.")
        price, budget = self._endpoint.price, settings.budget
        self._cost = None
        if price and price.minute is not None:
            self._cost = price.minute * self.seconds / 60
        elif budget.dollars_per_day or budget.dollars_per_month or (in_run and budget.dollars):
            raise prices.unknown_price_error(self.name, "`minute`, in dollars for one of sound,")

    async def generate(self, bill: Bill) -> bytes:
        async with spending.charge(self._endpoint, self._cost or 0, self._cost or 0) as charge:
            bill.is_charged, bill.cost = True, self._cost
            try:
                response = await self._post(bill)
                bill.is_charged = response.is_success or response.is_server_error
            finally:
                charge.dollars = bill.cost if bill.is_charged and bill.cost else 0
        if not response.is_success:
            raise self._failure(response)
        if not response.content or response.content.lstrip()[:1] in b"{<":
            raise ProviderError(f"{self.name} sent no sound. {MAY_BE_CHARGED}")
        return response.content

    def _request(self) -> tuple[str, dict[str, Any]]:
        prompt, model = self._spec.prompt, {"model_id": self._endpoint.model}
        if self._spec.kind == "effect":
            return "sound-generation", {"text": prompt, "duration_seconds": self.seconds, **model}
        length = {"music_length_ms": round(self.seconds * 1000)}
        return "music", {"prompt": prompt, "force_instrumental": True, **length, **model}

    async def _post(self, bill: Bill) -> httpx.Response:
        url, key, (path, body) = self._endpoint.base_url, self._endpoint.key, self._request()
        request = {
            "url": f"{url}/v1/{path}",
            "params": {"output_format": "mp3_44100_128"},  # the best that every plan has
            "headers": {"xi-api-key": key} if key else {},
            "json": body,
        }
        return await post_once(self._endpoint, request, self._settings.timeout, bill)

    def _failure(self, response: httpx.Response) -> ProviderError:
        try:
            reason = "; ".join(_reasons(response.json())) or "no reason"
        except ValueError:
            reason = "something that is not JSON"
        reason = one_line(without_key(self._endpoint, reason), 600).rstrip(".")
        if response.is_server_error:
            advice = MAY_BE_CHARGED
        elif response.status_code in (401, 402, 403):
            advice = f"Check the key in {self._endpoint.key_source}, and its plan and credits."
        else:
            advice = "It was not repeated."
        return ProviderError(f"{self.name} answered {response.status_code}: {reason}. {advice}")


def _endpoint(settings: Settings, kind: str) -> Endpoint:
    sound = settings.sound
    provider, _, model = (sound.effects if kind == "effect" else sound.music).partition("/")
    if not model:
        example = 'effects = "elevenlabs/eleven_text_to_sound_v2"'
        example = example if kind == "effect" else 'music = "elevenlabs/music_v2"'
        raise UsageError(
            f"No sound model is set. Put {example} under [sound] in {settings_path()}."
        )
    # The vendor's usual variable goes to that vendor alone, unless the user names it.
    variable = sound.api_key_env or (ELEVENLABS_KEY if sound.base_url == ELEVENLABS_URL else "")
    key = find_key(provider, variable) if variable else None
    if variable and not key:
        raise UsageError(f"No key for {provider}: set the environment variable {variable}.")
    if key and not re.fullmatch(r"[!-~]+", key):
        raise UsageError(f"The key in {variable} holds characters that no key has. Paste it again.")
    price = settings.price_of(f"{provider}/{model}")
    return Endpoint(
        provider, model, "openai-chat", sound.base_url, key, variable or "[sound] api_key_env",
        price=price, budget=settings.budget,
    )  # fmt: skip


def _reasons(reply: object) -> list[str]:
    """`detail` is text, an object with a message, or a list of what is invalid."""
    match reply:
        case list():
            return [reason for each in reply for reason in _reasons(each)]
        case dict():
            found = _reasons([reply.get(key) for key in ("detail", "message", "msg", "data")])
            suggestion = _reasons(reply.get("prompt_suggestion"))
            return found + [f"it suggests: {text}" for text in suggestion]
    return [reply] if isinstance(reply, str) else []
