"""Sends a request that costs money, and notes whether it may have been charged for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from ..providers import network
from ..records.errors import ProviderError, ProviderSetupError
from ..settings.endpoints import Endpoint

MAY_BE_CHARGED = "It may have been charged for, and was not repeated."


@dataclass
class Bill:
    """What a request cost. It is filled in however the request ends."""

    is_charged: bool = False
    cost: float | None = None
    """In US dollars, where the price is known."""


async def post_once(
    endpoint: Endpoint, request: Mapping[str, Any], seconds: float, bill: Bill
) -> httpx.Response:
    """`request` holds the arguments of httpx's `post`. What was never sent is not charged."""
    url = endpoint.base_url
    try:
        async with network.http_client(url, httpx.Timeout(seconds, connect=15)) as http:
            return await http.post(**request)
    except ProviderSetupError:
        bill.is_charged = False
        raise
    except network.CONNECTION_ERRORS as error:
        bill.is_charged = False
        raise network.certificate_error(url, error) or ProviderError(
            f"Cannot reach {url}, so nothing was sent. {network.connection_remedy(url)}"
        ) from None
    except httpx.HTTPError as error:
        cause = "timed out" if isinstance(error, httpx.TimeoutException) else "broke off"
        raise ProviderError(f"The request to {endpoint.name} {cause}. {MAY_BE_CHARGED}") from None
