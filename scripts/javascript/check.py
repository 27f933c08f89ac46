"""Lints and type-checks the JavaScript under the current folder, except what exempt.txt lists.

Classic scripts share globals, so each folder is type-checked as one page. Exempt scripts are not
loaded: their top-level names are declared as `any` instead.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).resolve().parent / "node_modules/.bin"
ESLINT_CONFIG = Path(__file__).resolve().with_name("eslint.config.mjs")
EXEMPT_LIST = Path("scripts/javascript/exempt.txt")
CHECKED_FOLDERS = ("src", "tests", "benchmarks")
KIT = Path("src/runtime/starters/kit")
KIT_USERS = ("src/runtime/starters", "tests/runtime/starters")
BOT = Path("src/runtime/playtest/playthrough/bot/bot.d.ts")
COMPILER_OPTIONS = {
    "allowJs": True,
    "checkJs": True,
    "noEmit": True,
    "strict": True,
    "target": "es2023",
    "module": "preserve",
    "moduleDetection": "legacy",
    "lib": ["es2023", "dom", "dom.iterable"],
    "types": [],
}
# Matches `const A`, `let a, b` and `const [A, B]` at the start of a line.
TOP_LEVEL_NAMES = re.compile(
    r"^(?:const|let|var|class|(?:async )?function) \[?(\w+(?:, \w+)*)", re.M
)


def main() -> int:
    if not (TOOLS / "tsc").exists():
        print("The JavaScript checks need Node.js and npm. Run `scripts/setup dev`.")
        return 4
    exempt = read_exempt_list()
    if missing := sorted(str(path) for path in exempt if not path.is_file()):
        print(f"{EXEMPT_LIST} lists files that do not exist: {', '.join(missing)}")
        return 1
    scripts = find_scripts()
    checked = [path for path in scripts if path not in exempt and path.suffix != ".ts"]
    failures = [lint(checked)] if checked else []
    for folder in sorted({path.parent for path in checked}):
        failures.append(type_check(scripts_on_page(folder, scripts), exempt))
    if any(failures):
        print(*dict.fromkeys(filter(None, failures)), sep="\n")
        return 1
    print(f"JavaScript: {len(checked)} checked, {len(exempt)} exempt.")
    return 0


def read_exempt_list() -> set[Path]:
    lines = map(str.strip, EXEMPT_LIST.read_text("utf-8-sig").splitlines())
    return {Path(line) for line in lines if line and not line.startswith("#")}


def find_scripts() -> list[Path]:
    """Every script and type declaration, except installed packages and test inputs."""
    return sorted(
        path
        for folder in CHECKED_FOLDERS
        for path in Path(folder).rglob("*")
        if path.name.endswith((".js", ".mjs", ".cjs", ".d.ts"))
        and "node_modules" not in path.parts
        and (folder == "src" or "fixtures" not in path.parts)
    )


def scripts_on_page(folder: Path, scripts: list[Path]) -> list[Path]:
    """The folder's own scripts, the kit's if it uses the kit, and `bot` if it has a player."""
    uses_kit = any(folder.is_relative_to(user) for user in KIT_USERS)
    own = [p for p in scripts if p.parent == folder or (uses_kit and p.is_relative_to(KIT))]
    return [*own, BOT] if any(path.name.endswith("player.js") for path in own) else own


def lint(scripts: list[Path]) -> str:
    return failure_of([TOOLS / "eslint", "--config", ESLINT_CONFIG, "--max-warnings=0", *scripts])


def type_check(page: list[Path], exempt: set[Path]) -> str:
    untyped = {
        name
        for path in exempt.intersection(page)
        for names in TOP_LEVEL_NAMES.findall(path.read_text("utf-8"))
        for name in names.split(", ")
    }
    files = [str(path.resolve()) for path in page if path not in exempt]
    with tempfile.TemporaryDirectory() as scratch:
        declarations, project = Path(scratch, "exempt.d.ts"), Path(scratch, "tsconfig.json")
        declarations.write_text("".join(f"declare var {name}: any;\n" for name in sorted(untyped)))
        config = {"compilerOptions": COMPILER_OPTIONS, "files": [str(declarations), *files]}
        project.write_text(json.dumps(config))
        return failure_of([TOOLS / "tsc", "--project", project, "--pretty", "false"])


def failure_of(command: list[Path | str]) -> str:
    """Runs a command. Returns its output if it fails, and an empty string if it passes."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode == 0:
        return ""
    return done.stdout or f"{command[0]} ended with status {done.returncode}."


if __name__ == "__main__":
    sys.exit(main())
