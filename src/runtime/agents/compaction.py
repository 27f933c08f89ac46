"""Replaces a long history with an account built from the log.

It costs no request, cannot overflow, and quotes the user's words instead of retelling them.
"""

from typing import Any

from ..records.events import (
    AgentStarted,
    AssistantMessage,
    Body,
    EpochStarted,
    GoalUpdated,
    Note,
    PlanUpdated,
    ToolFinished,
    ToolStarted,
    UserMessage,
)
from ..records.messages import Reply, ToolTurn
from ..records.text import head_and_tail, one_line
from ..store.log import Journal
from .history import History

OPENING = (
    "This conversation was shortened to fit. The files hold all the work; read one again "
    "before you edit it, and any guide that you still need."
)


async def compact(journal: Journal, history: History, epoch: EpochStarted, size: int) -> list[Body]:
    """Events that start `epoch` afresh, with a summary of about `size` characters."""
    log, conversation = journal.log, journal.scope.conversation
    own: dict[str, Any] = {"conversation": conversation, "agent": journal.scope.agent}
    said = [m.text for m in await log.bodies(UserMessage, conversation=conversation)]
    while said and any(said[-1] == turn.text for turn in history.waiting):
        said.pop()  # it follows the summary, whole
    sections = {
        "Your task": [task_text(task) for task in await log.bodies(AgentStarted, **own)],
        "The user's messages, oldest first": _share(said, size // 3),
        "The goal": [
            "\n".join([goal.outcome, *goal.constraints, *goal.criteria])
            for goal in await log.bodies(GoalUpdated, conversation=conversation, last=1)
        ],
        "The plan": [
            f"[{step.state}] {step.title}"
            for plan in await log.bodies(PlanUpdated, conversation=conversation, last=1)
            for step in plan.steps
        ],
        "Your latest steps, oldest first": _share(await _steps(journal, own), size // 3),
        "Results that you have not acted on yet": _share(_unanswered(history), size // 3),
    }
    summary = "\n\n".join(
        "\n".join([f"## {title}", *(f"- {line}" for line in lines)])
        for title, lines in sections.items()
        if lines
    )
    update = {"compacted": True, "summary": f"{OPENING}\n\n{summary}"}
    return [
        epoch.model_copy(update=update),
        *(
            Note(text=head_and_tail(turn.text, size), images=turn.images)
            for turn in history.waiting
            if not turn.text.startswith(OPENING)
        ),
    ]


def task_text(task: AgentStarted) -> str:
    return "\n".join([task.task, "Done when:", *(f"- {item}" for item in task.acceptance)])


async def _steps(journal: Journal, own: dict[str, Any]) -> list[str]:
    steps: list[str] = []
    places: dict[str, int] = {}
    kinds = (AssistantMessage, ToolStarted, ToolFinished)
    for event in await journal.log.events(*kinds, last=120, **own):
        match body := event.body:
            case AssistantMessage() if body.text.strip():
                steps.append(f"You said: {body.text}")
            case ToolStarted():
                places[body.call] = len(steps)  # results come in any order
                steps.append(f"{body.name} {body.summary}".strip())
            case ToolFinished() if body.call in places:
                kept = 1000 if body.name in ("delegate", "run_tasks", "ask_user") else 120
                steps[places.pop(body.call)] += f": {one_line(body.output, kept)}"
    return steps


def _unanswered(history: History) -> list[str]:
    results: list[str] = []
    for turn in reversed(history.turns):
        if isinstance(turn, Reply):
            break
        if isinstance(turn, ToolTurn) or not turn.text.startswith(OPENING):
            results.insert(0, turn.text + " [Its pictures are left out.]" * bool(turn.images))
    return results


def _share(texts: list[str], size: int) -> list[str]:
    """Short texts stay whole and long ones share what is left. Of too many, the middle goes."""
    most = max(size // 100, 4)
    if len(texts) > most:
        texts = [*texts[:2], f"[{len(texts) - most} more left out]", *texts[2 - most :]]
    limit = size
    for index, length in enumerate(sorted(map(len, texts))):
        limit = size // (len(texts) - index)
        if length > limit:
            break
        size -= length
    return [head_and_tail(text, max(limit, 40)) for text in texts]
