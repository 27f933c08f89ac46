"""Fills in fields that the first releases stored only as words. Those words never change."""

from .events import Body, Note, PlaytestFinished, RunFinished, ToolStarted

_INTERRUPTED = "Interrupted. The work so far is kept, and it can be resumed."


def upgraded(body: Body) -> Body:
    """A stored payload as this release would have written it."""
    stored = body.model_fields_set
    match body:
        case RunFinished() if "failure" not in stored:
            if body.message == _INTERRUPTED:
                return body.model_copy(update={"failure": "interrupted"})
            if body.message.startswith("Changing a game needs"):
                return body.model_copy(update={"failure": "game-exists"})
        case PlaytestFinished(report=report) if "playthrough" not in report.model_fields_set:
            return body.model_copy(update={"report": report.with_headline()})
        case Note() if "brief" not in stored:
            return body.model_copy(update={"brief": body.text.startswith("#")})
        case ToolStarted(name="write_file" | "edit_file") if "path" not in stored:
            return body.model_copy(update={"path": body.summary})
    return body
