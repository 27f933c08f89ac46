"""The append-only event log, and the drafts of replies that are still streaming."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from typing import Any, TypeVar, cast

from ..records.base import Record
from ..records.events import BODIES, AssistantMessage, Body, Draft, Event, EventOf, Scope
from ..records.messages import CallDelta
from ..records.older_events import upgraded
from ..records.text import redact, well_formed
from .database import Database, Statement

B = TypeVar("B", bound=Body)
Entry = tuple[Scope, Body]
_COLUMNS = "time, type, version, conversation, run, agent, payload"


class Log:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.secrets: list[str] = []
        """Redacted from everything that is written."""

    def encode(self, record: Record) -> str:
        text = well_formed(json.dumps(record.model_dump(), ensure_ascii=False))
        return redact(text, (json.dumps(secret)[1:-1] for secret in self.secrets))

    async def append(self, entries: Iterable[Entry], *statements: Statement) -> list[Event]:
        """Write events, and run `statements` in the same transaction. Returns them as stored."""
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        rows, delete_drafts = [], []
        for scope, body in entries:
            rows.append((time, body.type, body.version, *astuple(scope), self.encode(body)))
            if isinstance(body, AssistantMessage):
                delete = "DELETE FROM drafts WHERE conversation = ? AND agent = ?"
                delete_drafts.append((delete, (scope.conversation, scope.agent)))
        insert = f"INSERT INTO events ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        ids = await self.db.write([*((insert, row) for row in rows), *delete_drafts, *statements])
        return _decode((seq, *row) for seq, row in zip(ids, rows, strict=False))

    async def events(
        self,
        *types: type[Body],
        conversation: str | None = None,
        run: str | None = None,
        agent: str | None = None,
        after: int = 0,
        before: int | None = None,
        last: int | None = None,
        where: Mapping[str, object] | None = None,
        containing: str | None = None,
    ) -> list[Event]:
        """Matching events, oldest first. `last` keeps the newest; `where` tests payload fields, and
        `containing` looks for a word anywhere in the payload, in any letter case."""
        filters = {
            "seq > ?": after or None,
            "seq < ?": before,
            "conversation = ?": conversation,
            "run = ?": run,
            "agent = ?": agent,
            "payload LIKE ?": containing and f"%{containing}%",
            **{f"json_extract(payload, '$.{key}') = ?": v for key, v in (where or {}).items()},
        }
        filters = {sql: value for sql, value in filters.items() if value is not None}
        clauses = [*filters, f"type IN ({', '.join('?' * len(types))})" if types else "1"]
        rows = await self.db.read(
            f"SELECT seq, {_COLUMNS} FROM events WHERE {' AND '.join(clauses)} "
            "ORDER BY seq DESC LIMIT ?",
            *filters.values(),
            *(kind.type for kind in types),
            -1 if last is None else last,
        )
        return _decode(reversed(rows))

    async def events_of(self, kind: type[B], **filters: Any) -> list[EventOf[B]]:
        return cast("list[EventOf[B]]", await self.events(kind, **filters))

    async def latest_event(self, kind: type[B], **filters: Any) -> EventOf[B] | None:
        return next(iter(await self.events_of(kind, last=1, **filters)), None)

    async def bodies(self, kind: type[B], **filters: Any) -> list[B]:
        return [event.body for event in await self.events_of(kind, **filters)]

    async def latest(self, kind: type[B], **filters: Any) -> B | None:
        return next(iter(await self.bodies(kind, last=1, **filters)), None)

    async def end(self) -> int:
        """The newest event's `seq`."""
        [(seq,)] = await self.db.read("SELECT coalesce(max(seq), 0) FROM events")
        return int(seq)

    async def save_draft(self, draft: Draft) -> None:
        texts = self.redact_partial(draft.text), self.redact_partial(draft.reasoning)
        call = json.dumps(astuple(draft.call)) if draft.call else ""
        row = (draft.conversation, draft.run, draft.agent, *texts, call)
        sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)"
        await self.db.write([(sql, row)], durable=False)

    async def drafts(self) -> list[Draft]:
        drafts = []
        for *fields, stored in await self.db.read("SELECT * FROM drafts"):
            # An earlier release stored a label here, not a JSON array.
            call = CallDelta(*json.loads(stored)) if stored.startswith("[") else None
            drafts.append(replace(Draft(*fields), call=call))
        return drafts

    def redact_partial(self, text: str) -> str:
        """Redact text that is still streaming, including a secret that has only partly arrived."""
        text = redact(well_formed(text), self.secrets)
        starts = (key[:size] for key in self.secrets for size in range(len(key), 3, -1))
        return text.removesuffix(next(filter(text.endswith, starts), ""))


@dataclass(frozen=True)
class Journal:
    """Writes to the log under one scope: a conversation, a run or an agent."""

    log: Log
    scope: Scope = Scope()  # noqa: RUF009 (frozen)

    async def record(self, *bodies: Body) -> list[Event]:
        return await self.log.append((self.scope, body) for body in bodies)

    def for_agent(self, agent: str) -> "Journal":
        return Journal(self.log, replace(self.scope, agent=agent))


def _decode(rows: Iterable[Sequence[Any]]) -> list[Event]:
    """Events of an unknown type or version stay in the log, and are skipped."""
    return [
        EventOf(seq, time, conversation, run, agent, upgraded(kind.model_validate_json(payload)))
        for seq, time, name, version, conversation, run, agent, payload in rows
        if (kind := BODIES.get(name)) and version <= kind.version
    ]
