"""API keys: in the environment, or in files that only the user can read."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from .home import home, write_atomically
from .presets import PRESETS
from .user import ELEVENLABS_KEY, Settings

MIN_SECRET_LENGTH = 8
_PLACEHOLDER = re.compile(
    r"(?:(?:sk|api|key|token|no|not|none|null|undefined|needed|required|necessary|used|unused|a"
    r"|dummy|fake|placeholder|example|empty|blank|ignored|default|anything|whatever|something"
    r"|change|replace|me|your|my|goes|here|is|any|value|string|password|local|localhost|lm|studio"
    r"|ollama|llama|cpp|vllm)[-_. ]?){1,6}|(?:sk-)?(?:(.)\1+|0?12345678(?:90?)?)",
    re.I,
)
"""What people give a server that wants no key. Hiding such words would mangle ordinary text."""


def key_path(provider: str) -> Path:
    return home() / "keys" / quote(provider, safe="")


def save_key(provider: str, key: str) -> None:
    write_atomically(key_path(provider), key.strip().encode(), mode=0o600)


def find_key(provider: str, variable: str | None) -> str | None:
    """A saved key wins: the user gave it to Playloom on purpose."""
    path = key_path(provider)
    saved = path.read_text("utf-8-sig").strip() if path.is_file() else ""
    return saved or os.environ.get(variable or "", "").strip() or None


def known_secrets(settings: Settings) -> list[str]:
    """Every key that must stay out of logs and prompts, longest first."""
    variables = [preset.api_key_env for preset in PRESETS.values()]
    variables += [provider.api_key_env for provider in settings.providers.values()]
    variables += [ELEVENLABS_KEY, settings.sound.api_key_env]
    keys = {os.environ.get(variable, "").strip() for variable in variables if variable}
    keys |= {find_key(name, None) or "" for name in ("elevenlabs", *PRESETS, *settings.providers)}
    real = (k for k in keys if len(k) >= MIN_SECRET_LENGTH and not _PLACEHOLDER.fullmatch(k))
    return sorted(real, key=len, reverse=True)
