"""Every code that a finding can have, with its severity and its remedy."""

import re
from typing import Any

from .playtest import Finding, Severity

MAX_PER_CODE = 8
"""How many findings with one code a play reports."""

_LOOK_AT_THE_PLAYER = (
    "Look at the player first: does it know this stage's rules? Change the game only if a person "
    "could not get on either, and never make it easier so that the player wins."
)

ERRORS = {
    "no-entry": "Write that page.",
    "exception": "Fix the cause at the first line of the stack. Do not hide it in try/catch.",
    "hang": "Give the loop at this place a way out, or spread long work over several frames.",
    "out-of-memory": "Find what grows without end, such as an array that is only added to, and "
    "remove items once they are used.",
    "crash": "Look for a huge canvas or buffer, or for something that is allocated without end.",
    "blank": "Heed any bad-shader or not-a-number warning first. "
    "Check that drawing is reached, that its coordinates are numbers inside the canvas, "
    "that its colours differ from the background, and that nothing clears or covers it afterwards.",
    "shader-error": "Correct the shader at the line that the bad-shader warning names.",
    "off-screen": "Fix the position, margin or transform that puts the game outside the window.",
    "missing-script": "Write the file, or correct the path. Letter case matters.",
    "missing-page": "Write that page, or correct the link. Letter case matters.",
    "missing-picture": "Add the picture, correct the path (letter case matters), or draw it in "
    "code.",
    "network-script": "Games are played offline. Put a copy in the game's folder and load it by a "
    "relative path, or write the game without it.",
    "never-starts": "Check that the start handler is attached to the right element or key, that "
    "nothing covers it, that it sets the state that the loop tests, and that it hides the title.",
    "ignores-input": "Follow one input from its listener to the drawing: the event's name and "
    "target, the key's name (`key` is 'a' or ' ', `code` is 'KeyA' or 'Space'), whether the update "
    "reads the same variable, and whether the position stays a number.",
    "dead-control": "Follow that key from its listener to the drawing: its name (`key` is 'a' or "
    "' ', `code` is 'KeyA' or 'Space'), the variable that it sets, and whether its effect is "
    "drawn. If the game has no such control, correct the words.",
    "frozen": "Find what happens at that time that stops the loop or the input: a return before "
    "the next requestAnimationFrame, a cleared timer, or a flag or lock that is never released.",
    "no-restart": "Let a key or a button start a new round. It must reset everything that ended "
    "the last one (flags, lives, time, positions), hide the ending, and start the loop again.",
    "state-nan": "Find the sum that gives it. One of its parts is undefined, such as a value that "
    "this stage's data lacks, or it divides zero by zero.",
    "negative-lives": "End the game when the last life is lost, wherever a life can be lost.",
    "no-longer-beaten": "If the change made the game unwinnable, fix the game. If the game is "
    "meant to play this way, teach the player its new rules. Never make a game easier for it.",
    "pinned-scenario": "This scenario is pinned: change the game until it holds again.",
    "trace-missed": "Fix the game, or the trace if the game is meant to play this way.",
    "build-error": "Fix the source at this place, then playtest again.",
    "script-error": "Fix the script at this line.",
    "scene-error": "Fix the file at this line. Each path must exist, in the same letter case.",
    "missing-resource": "Add the file, or correct the path. Letter case matters.",
}
WARNINGS = {
    "console-error": "Fix what it reports, or stop logging it as an error.",
    "console-warning": "Read it: libraries only warn of a tileset, frame or key that they cannot "
    "find, and then leave it out.",
    "not-a-number": "Nothing is drawn there. Find the variable that is undefined or NaN, such as a "
    "speed that was never set, a key that balance.json lacks or spells otherwise, or a time step "
    "from a first frame with no timestamp.",
    "bad-shader": "Correct the shader at the line that the log names.",
    "blocked-request": "Games are played offline. Put a copy in the game's folder, or remove it.",
    "missing-sound": "Add the sound, or correct the path.",
    "missing-file": "Add the file, or correct the path.",
    "audio-rejected": "Play sound only after the first input, and catch what play() returns.",
    "slow-frames": "Do less in each frame: draw what never changes once, avoid shadowBlur and "
    "filters, and remove objects that have left the screen.",
    "phone-overflow": 'Add <meta name="viewport" content="width=device-width, initial-scale=1"> '
    "and scale the game to fit, for example with max-width: 100%.",
    "silent-control": "If it works only later or in some states, nothing is wrong. Otherwise "
    "follow it from its listener to the drawing, or correct the words.",
    "no-touch": "Add touch controls: pointer events, swipes or on-screen buttons.",
    "touch-only": "Listen for pointer events, which serve the mouse and touch alike.",
    "player-error": "Fix the player at this line, unless the state shows that the game went wrong.",
    "player-hang": "The fault is the player's: each call, and each step of a generator, must "
    "return. Use bot.search for long searches.",
    "player-stalled": _LOOK_AT_THE_PLAYER,
    "player-lost": _LOOK_AT_THE_PLAYER,
    "player-slow": "Let the player do less in each frame, and give searches a coarser key.",
    "win-not-repeated": "A player may read and copy the game's state, but only its inputs count. "
    "Check that it changes nothing in the game, and that the game's rules depend on nothing "
    "but input, time and Math.random.",
    "no-game-state": "Define window.gameState = () => ({stage, result}), where result is "
    '"won", "lost" or null.',
    "stage-not-reached": "Check that the game leads to it. If it is one branch of several, this is "
    "as it should be.",
    "stages-lost": "If that was not asked for, bring them back: a game must not be cut short so "
    "that its player wins.",
    "wins-idle": "Give the game something that must be done or avoided.",
    "wins-one-key": "Give the game something that must be timed, chosen or avoided.",
    "embed-scroll": "Call event.preventDefault() in the listener, for the keys that the game uses.",
    "embed-storage": "Put every use of storage in try/catch, and play on without saving.",
    "stage-wall": _LOOK_AT_THE_PLAYER,
    "player-fragile": "The fault is the player's, not the game's. Let it choose from the state "
    "again after a miss or a death, instead of following a fixed plan.",
    "scenario-missed": "Fix the game, or update the scenario if the change was meant.",
    "scenario-invalid": "Correct the file, or delete it.",
    "not-run": "",
}


def finding(code: str, message: str, **details: Any) -> Finding:
    """A finding with its code's severity, and its usual remedy unless `details` give another."""
    severity: Severity = "error" if code in ERRORS else "warning"
    details.setdefault("remedy", ERRORS.get(code) or WARNINGS[code])
    return Finding(code=code, severity=severity, message=message, **details)


def mask_numbers(message: str) -> str:
    """Make a `subject` of a message whose numbers differ each time that one fault shows."""
    return re.sub(r"-?\b\d+(\.\d+)?\b", "#", message)
