"""The tools with which a lead decides what to make: `ask_user`, `set_goal`, `update_plan`."""

from typing import Literal

from pydantic import Field

from ...records.arguments import Arguments
from ...records.events import GoalUpdated, Notice, PlanUpdated, QuestionAsked, Step
from ...records.text import count
from ...store.log import Journal
from ...tools.tool import tool
from ..tool_calls import AgentContext


class Question(Arguments):
    question: str
    options: list[str] = Field(min_length=2, max_length=5)
    default: str


class AskUser(Arguments):
    """Ask the user, with short options and your default."""

    questions: list[Question] = Field(min_length=1, max_length=3)

    def summary(self) -> str:
        return count(len(self.questions), "question")


@tool("read")
async def ask_user(context: AgentContext, arguments: AskUser) -> str:
    if not context.run.questions.attended:
        taken = "\n".join(f"{q.question} {q.default}" for q in arguments.questions)
        await context.journal.record(Notice(text=f"Nobody to ask, so took the defaults:\n{taken}"))
        advice = "Go on with your defaults, and say so at the end"
        return f"Nobody is there to answer. {advice}:\n{taken}"
    answers = []
    for number, item in enumerate(arguments.questions):
        question = QuestionAsked(
            kind="question",
            text=item.question,
            options=tuple(item.options),
            default=item.default,
            subject=f"{context.call_key}/{number}",
        )
        answer = (await context.run.questions.ask(context.journal, question)).strip()
        if answer.lower().rstrip(".") in ("", "you decide"):
            answer = f"You decide ({item.default})."
        answers.append(f"{item.question} {answer}")
    return "\n".join(answers)


class SetGoal(Arguments):
    """Replace the goal: what the user wants. They can read and edit it."""

    outcome: str
    criteria: list[str] = Field(description="Visible in the finished game")
    constraints: list[str] = []


@tool("read")
async def set_goal(context: AgentContext, arguments: SetGoal) -> str:
    await context.journal.record(GoalUpdated.model_validate(arguments.model_dump()))
    return "Recorded."


class PlanStep(Arguments):
    title: str
    state: Literal["pending", "active", "done"] = "pending"


class UpdatePlan(Arguments):
    """Show the user your plan. Give all its steps each time."""

    steps: list[PlanStep] = Field(min_length=1, max_length=12)

    def summary(self) -> str:
        return f"{sum(step.state == 'done' for step in self.steps)} of {len(self.steps)} done"


@tool("read")
async def update_plan(context: AgentContext, arguments: UpdatePlan) -> str:
    steps = tuple(Step(title=step.title, state=step.state) for step in arguments.steps)
    await context.journal.record(PlanUpdated(steps=steps))
    plan = "\n".join(f"{number}. {step.title}" for number, step in enumerate(steps, 1))
    await context.run.permissions.require_plan(context.journal, plan, context.call_key)
    return "Recorded."


async def close_plan(journal: Journal) -> None:
    """Mark the active steps done, to save the model a request just for that."""
    plan = await journal.log.latest(PlanUpdated, run=journal.scope.run)
    if plan and any(step.state == "active" for step in plan.steps):
        done = {"state": "done"}
        steps = (s.model_copy(update=done) if s.state == "active" else s for s in plan.steps)
        await journal.record(PlanUpdated(steps=tuple(steps)))


TOOLS = (ask_user, set_goal, update_plan)
