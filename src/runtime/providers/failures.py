"""Sorts an endpoint's errors by what can be done about them."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ..records.errors import (
    ContextOverflow,
    ProviderBusy,
    ProviderError,
    ProviderSetupError,
)
from ..records.messages import Json
from ..records.text import one_line, redact
from ..settings.endpoints import Endpoint

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|prompt is too long|maximum number of tokens|token limit"
    r"|request_too_large",
    re.I,
)
_QUOTA = re.compile(r"insufficient[ _](quota|balance|credits)|credit balance|billing_", re.I)
_IMAGES = re.compile(r"\b(input_)?image|\bvision|multimodal|mmproj", re.I)
_RATE_LIMIT = re.compile(r"rate[ _-]?limit|too many requests", re.I)
_KEY = re.compile(r"api[ _-]?key|authentication", re.I)
_STATUS_OF_TYPE = {"invalid_request_error": 400, "authentication_error": 401, "invalid_prompt": 400}


def http_failure(
    endpoint: Endpoint, status: int, text: str, headers: Mapping[str, str]
) -> ProviderError:
    # Removed before the text is shortened, which could leave half of it.
    text = redact(text, [endpoint.key] if endpoint.key and len(endpoint.key) > 3 else [])
    is_page = text.lstrip().startswith("<")
    said = "a web page (HTML)" if is_page else one_line(_message(text), 400) or "no reason"
    error = _sort(endpoint, status, text, said, headers)
    error.said = said
    return error


def _sort(
    endpoint: Endpoint, status: int, text: str, said: str, headers: Mapping[str, str]
) -> ProviderError:
    is_page = text.lstrip().startswith("<")
    answer = f"{endpoint.provider} answered {status}: {said.rstrip('.')}."
    address = f"Check `base_url` ({endpoint.base_url}) and `protocol` ({endpoint.protocol})."
    if is_page and status < 500 and status != 429:
        return ProviderSetupError(
            f"{endpoint.provider} answered with a web page (HTML, status {status}), not as a model "
            f"API. {address} The address usually ends in /v1."
        )
    if status == 402 or _QUOTA.search(text):
        return ProviderError(f"{answer} The account's quota is spent: add credit, or change model.")
    if status in (401, 403) or (status == 400 and _KEY.search(text)):
        remedy = f"Check the key in {endpoint.key_source}."
        if not endpoint.key:
            remedy = (
                f"Name the variable that holds one as providers.{endpoint.provider}.api_key_env."
            )
        return ProviderSetupError(f"The API key was refused. {answer} {remedy}")
    if status == 413 or (status != 429 and not is_page and _OVERFLOW.search(text)):
        return ContextOverflow(f"{answer} Use a model with a larger context window.")
    if status in (408, 409, 429) or status >= 500:
        return ProviderBusy(answer, _retry_after(headers))
    if status in (404, 405) or status < 400 or re.search(r"model.*(not|invalid|unknown)", said):
        return ProviderSetupError(
            f"{answer} Check that it has a model named `{endpoint.model}`. {address}"
        )
    return ProviderError(f"{answer} Check the provider's settings, or try another model.")


def blames_pictures(endpoint: Endpoint, error: ProviderError) -> bool:
    """The model then goes without them for good, so its name and a rate limit do not count."""
    said = re.sub(rf"\b{re.escape(endpoint.model)}\b", "", error.said)
    if isinstance(error, ContextOverflow) or _RATE_LIMIT.search(said):
        return False
    return _IMAGES.search(said) is not None


def stream_failure(endpoint: Endpoint, data: Json) -> ProviderError | None:
    """An error that came after HTTP 200."""
    error = data.get("error") or (data.get("response") or {}).get("error")
    if not error and data.get("type") not in ("error", "response.failed"):
        return None
    details = error if isinstance(error, dict) else data
    code = details.get("code") or details.get("type")
    status = code if isinstance(code, int) else _STATUS_OF_TYPE.get(str(code), 500)
    return http_failure(endpoint, status, json.dumps(details), {})


def _message(text: str) -> str:
    with suppress(ValueError):
        data = json.loads(text)
        match data[0] if isinstance(data, list) and data else data:
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                return said
    return text


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
