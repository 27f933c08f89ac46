"""Lists every key, and reads the user's own choices from `keys.toml`."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from pkgutil import resolve_name

from textual.binding import Binding
from textual.keys import Keys, key_to_character

from ..runtime.studio.app_config import keymap_path, read_settings

_SECTIONS = {
    "Everywhere": "app:PlayloomApp",
    "Workbench": "workbench:Workbench",
    "Composer": "widgets.composer:Composer panels.chat:ChatPanel",
    "Chat": "chat.view:ChatView",
    "Lists and documents": "widgets.document:Document widgets.rows:Rows screens.page:Page "
    "screens.reader:Reader screens.split:SplitPage",
    "Agents": "panels.agents:AgentsPanel chat.agent_screen:AgentScreen",
    "New game": "screens.new_game:NewGameScreen",
    "Projects": "screens.projects:ProjectsScreen",
    "Conversations": "screens.conversations:ConversationsScreen",
    "Versions": "screens.versions:VersionsScreen",
    "Files": "screens.files:FilesScreen",
    "Assets": "assets.screen:AssetsScreen",
    "Packs": "assets.packs:PacksScreen",
    "Preview": "panels.preview:PreviewPanel play.tuning:TuningPanel",
    "Playing": "play.controls:Controls",
    "Balance": "screens.balance:BalanceScreen",
    "Watching": "play.controls:WatchControls",
    "Shipping": "screens.ship:ShipScreen",
    "Settings": "screens.settings:SettingsScreen screens.mcp_servers:McpServersScreen",
}
"""The classes whose keys the help lists, by name, so that none is imported until it is needed."""
_MODIFIERS = {"ctrl", "alt", "shift", "super", "meta", "hyper"}
_ALIASES = {"esc": "escape", "return": "enter", "del": "delete", "pgup": "pageup"}
_ALIASES |= {"pgdn": "pagedown", "control": "ctrl"}
_SHORT_NAMES = {
    "escape": "esc",
    "slash": "/",
    "question_mark": "?",
    "full_stop": ".",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "pgup",
    "pagedown": "pgdn",
    "delete": "del",
}


def key_name(keys: str) -> str:
    """How the first of a binding's keys is written."""
    return "+".join(_SHORT_NAMES.get(part, part) for part in keys.split(",")[0].split("+"))


def bindings_by_section() -> Iterator[tuple[str, list[Binding]]]:
    for section, names in _SECTIONS.items():
        found = []
        for name in names.split():
            found += vars(resolve_name(f"{__package__}.{name}"))["BINDINGS"]
        yield section, [binding for binding in found if isinstance(binding, Binding) and binding.id]


@cache
def default_key(id: str) -> str:
    """Searches only the first sections, so that no other screen has to be imported."""
    sections = islice(bindings_by_section(), 3)
    return next((each.key for _, bindings in sections for each in bindings if each.id == id), "")


def load_keymap() -> dict[str, str]:
    if not keymap_path().exists():
        return {}
    known = {binding.id or "" for _, bindings in bindings_by_section() for binding in bindings}
    keymap = {}
    for setting in read_settings(keymap_path()):
        if setting.name not in known:
            raise setting.unknown(known)
        given = setting.value.split(",") if isinstance(setting.value, str) else setting.value
        if not (isinstance(given, list) and given and all(isinstance(k, str) for k in given)):
            raise setting.error('Give a key in quotes, such as "ctrl+e", or a list of them.')
        keys = [_key(key) for key in given]
        if None in keys:
            wrong = given[keys.index(None)].strip()
            raise setting.error(f'`{wrong}` is not a key. Write one like "f4" or "ctrl+e".')
        keymap[setting.name] = ",".join(filter(None, keys))
    # Both are on Escape, and Textual would drop the one that stays when the other moves.
    shared = ("stop", "compose")
    return {id: default_key(id) for id in shared if keymap.keys() & shared} | keymap


def _key(text: str) -> str | None:
    """Textual's name for a key as a user writes it; `None` if it is no key."""
    if len(text := text.strip()) == 1:
        return text
    parts = text.lower().replace(" ", "").split("+")
    *modifiers, name = (_ALIASES.get(part, part) for part in parts)
    character = key_to_character(name) if name else None
    named = name in {key.value for key in Keys} or (character and character.isascii())
    return "+".join([*sorted(modifiers), name]) if named and {*modifiers} <= _MODIFIERS else None
