"""The tables of the user's `config.toml`."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, field_validator, model_validator

from ..records.messages import Effort
from ..records.options import Approve, Mode
from . import toml
from .home import home
from .toml import Lowercase, Name, Table

Protocol = Literal["openai-chat", "openai-responses", "anthropic"]
ELEVENLABS_URL, ELEVENLABS_KEY = "https://api.elevenlabs.io", "ELEVENLABS_API_KEY"


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address such as http://127.0.0.1:8080/v1")
    return url.rstrip("/")


def _variable_name(name: str) -> str:
    if name and not re.fullmatch(r"[A-Za-z_]\w{0,39}", name):
        raise ValueError("should be the name of an environment variable, not the key itself")
    return name


def _sound_model(name: str) -> str:
    if name and not re.fullmatch(r"elevenlabs/[\w.-]+", name):
        raise ValueError("should be elevenlabs/MODEL, such as elevenlabs/music_v2")
    return name


Address = Annotated[str, AfterValidator(_web_address)]
Variable = Annotated[str, AfterValidator(_variable_name)]


class ProviderSettings(Table):
    """What is left out comes from the preset of the same name."""

    protocol: Annotated[Protocol | None, Lowercase] = None
    base_url: Address | None = None
    api_key_env: Variable | None = None
    workspace_id: str | None = None
    """For an Anthropic key that may act in more than one workspace."""
    context_window: int | None = Field(None, ge=1000)
    max_output_tokens: int | None = Field(None, ge=1)
    images: bool = True

    @field_validator("workspace_id")
    @classmethod
    def _workspace(cls, name: str) -> str:
        if not re.fullmatch(r"[\w-]*", name.strip(), re.ASCII):
            raise ValueError("should be the id of a workspace, which starts with wrkspc_")
        return name.strip()


class AgentSettings(Table):
    """An external coding agent, chosen as the model `agent/NAME`."""

    protocol: Annotated[Literal["acp", "codex"], Lowercase] = "acp"
    command: tuple[str, ...] = ()
    """Left out, it and `protocol` come from the preset of the same name."""
    env: dict[str, str] = {}


class Price(Table):
    """US dollars for a million tokens."""

    input: float = Field(0, ge=0, allow_inf_nan=False)
    output: float = Field(0, ge=0, allow_inf_nan=False)
    cached: float | None = Field(None, ge=0, allow_inf_nan=False)
    cache_write: float | None = Field(None, ge=0, allow_inf_nan=False)
    picture: float = Field(0, ge=0, allow_inf_nan=False)
    """US dollars for one picture from an image model."""
    minute: float | None = Field(None, ge=0, allow_inf_nan=False)
    """US dollars for a minute from a sound model."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        given = self.model_fields_set
        if not (given >= {"input", "output"} or given & {"picture", "minute"}):
            raise ValueError(
                "should give `input` and `output`, or `picture` for an image model, "
                "or `minute` for a sound model"
            )
        return self


class Budget(Table):
    """Limits for one run and all its agents. Those by day and month span all projects."""

    requests: int = Field(200, ge=1)
    tokens: int | None = Field(None, ge=1)
    minutes: float | None = Field(None, gt=0)
    dollars: float | None = Field(None, gt=0)
    dollars_per_day: float | None = Field(None, gt=0)
    dollars_per_month: float | None = Field(None, gt=0)

    @property
    def limits_dollars(self) -> bool:
        return bool(self.dollars or self.dollars_per_day or self.dollars_per_month)


class Rule(Table):
    """Overrides `approve` for matching tools and roles. The last rule that matches holds."""

    tool: Name = "*"
    role: Name = "*"
    action: Annotated[Literal["allow", "ask", "deny"], Lowercase]


class AppSettings(Table):
    theme: Name = "auto"
    notify: Annotated[Literal["bell", "desktop", "off"], Lowercase] = "bell"
    projects: str | None = None
    """Where new projects are made. Without it, in the folder that the app was started in."""


class PlaySettings(Table):
    graphics: Annotated[Literal["auto", "sixel", "kitty", "blocks"], Lowercase] = "auto"
    fps: int = Field(30, ge=1, le=60)
    megabits: float | None = Field(None, gt=0)
    """The most that live play sends in a second. Left out, the link is measured."""
    tap_seconds: float = Field(0.2, gt=0, le=2)
    """How long one press holds a key down, in a terminal that reports no releases."""
    hold_seconds: float = Field(1.5, ge=0, le=60)
    """How long a direction stays held there, once another key has interrupted its repeats."""
    stop_key: Annotated[str, Lowercase] = Field(".", min_length=1, max_length=1)


class ArtSettings(Table):
    """The image model, if there is one."""

    model: str | None = None
    """`PROVIDER/NAME`."""
    protocol: Annotated[Literal["openai-images", "openrouter", "gemini"] | None, Lowercase] = None
    """Default: `gemini` for the provider of that name, else `openai-images`."""
    quality: Name | None = None
    transparent: bool = False
    """The model can return a transparent background itself."""
    timeout: float = Field(300, gt=0)


class SoundSettings(Table):
    """The hosted sound models, if there are any."""

    effects: Annotated[Name, AfterValidator(_sound_model)] = ""
    music: Annotated[Name, AfterValidator(_sound_model)] = ""
    base_url: Address = ELEVENLABS_URL
    api_key_env: Variable = ""
    timeout: float = Field(300, gt=0)


class ServiceSettings(Table):
    """Where textures, skies and models are searched for."""

    polyhaven: Address = "https://api.polyhaven.com"
    ambientcg: Address = "https://ambientcg.com"


class Settings(Table):
    model: str | None = None
    mode: Annotated[Mode, Lowercase] = "studio"
    approve: Annotated[Approve, Lowercase] = "edits"
    effort: Annotated[Effort | None, Lowercase] = None
    plan_first: bool = False
    repairs: int = Field(3, ge=0)
    retries: int = Field(4, ge=0)
    specialists: int = Field(4, ge=1)
    browser: str | None = None
    godot: str | None = None
    sandbox_paths: tuple[str, ...] = ()
    offline: bool = False
    """Forbids downloads of packs, fonts and services' assets. The cache still serves."""
    budget: Budget = Field(default_factory=Budget)
    app: AppSettings = Field(default_factory=AppSettings)
    play: PlaySettings = Field(default_factory=PlaySettings)
    art: ArtSettings = Field(default_factory=ArtSettings)
    sound: SoundSettings = Field(default_factory=SoundSettings)
    services: ServiceSettings = Field(default_factory=ServiceSettings)
    rules: tuple[Rule, ...] = ()
    providers: dict[Name, ProviderSettings] = {}
    agents: dict[Name, AgentSettings] = {}
    prices: dict[Name, Price] = {}

    def price_of(self, model: str) -> Price | None:
        """What the user typed for `PROVIDER/NAME`."""
        return self.prices.get(model.strip().lower())


def settings_path() -> Path:
    return home() / "config.toml"


def load_settings() -> Settings:
    return toml.read(settings_path(), Settings)


def update_settings(values: Mapping[tuple[str, ...], object]) -> Settings:
    return toml.update(settings_path(), Settings, values)
