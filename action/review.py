"""Runs `tfjson review` and publishes the result. action.yml passes its inputs in the environment."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from base_branch import BaseBranch, BaseError, base_commit, is_another_project, repository
from comments import Comments
from github import ApiError
from rule_files import POLICY, RuleFiles

# GitHub counts a comment's characters, which are never more than its bytes.
COMMENT_BYTES = 65_536
SUMMARY_BYTES = 1_000_000
NAMED_FILES = 10

FAILED = "## No review\n\ntfjson failed, so the changes are not known. The run's log has the cause.\n"


class Failure(Exception):
    """Ends the step with its message."""


class NoCheckout(BaseError):
    """A file of rules has no history. That only matters to a gate."""


@dataclass
class Rules:
    """What this run judges by."""

    policies: list[str]
    is_gate: bool
    # The files whose base version stands in for the pull request's.
    changed: list[str] = field(default_factory=list)

    def notice(self) -> str:
        if not self.changed:
            return ""
        names = ["`" + re.sub(r"[^\w./ -]", "?", name)[-200:] + "`" for name in self.changed[:NAMED_FILES]]
        more = f" and {len(self.changed) - len(names)} more" * (len(self.changed) > len(names))
        return (
            f"> [!WARNING]\n> **This pull request changes the gate's rules:** {', '.join(names)}{more}.\n"
            "> The review and the verdict use the base branch's, so the new ones apply once they are merged.\n\n"
        )


def setting(name: str) -> str:
    return os.environ[f"INPUT_{name}"].strip()


def log(level: str, message: str) -> None:
    """Prints one line, so that no part of `message` is taken for a workflow command."""
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    sys.stdout.buffer.write(f"::{level}::{escaped}\n".encode())


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "ab") as file:
        file.write(text.encode())


def output(name: str, value: object) -> None:
    append("GITHUB_OUTPUT", f"{name}={value if isinstance(value, str) else json.dumps(value)}\n")


def lines(name: str) -> list[str]:
    return [line.strip() for line in setting(name).split("\n") if line.strip()]


def without_filters(arguments: list[str]) -> list[str]:
    """What only shapes a review must not reach the gate."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--summary", "-summary", action="store_true")
    for name in "only", "address", "ignore", "context":
        parser.add_argument(f"--{name}", f"-{name}")
    return parser.parse_known_args(arguments)[1]


def more_arguments() -> list[str]:
    try:
        return shlex.split(setting("ARGS"))
    except ValueError as error:
        raise Failure(f"The args input can't be read: {error}.") from error


def choose_rules(pull: dict[str, Any], undo: ExitStack) -> Rules:
    """A pull request is gated by its base branch's files, which are in the checkout until `undo` closes."""
    directory, policies = Path(setting("WORKING_DIRECTORY")).resolve(), lines("POLICY")
    files = RuleFiles(directory, more_arguments() + [f"--policy={path}" for path in policies])

    def is_gate() -> bool:
        return setting("FAIL_ON") != "never" and bool(setting("FAIL_ON") or policies or files.asks_for_a_gate())

    if not pull or setting("RULES_FROM") == "checkout" or setting("FAIL_ON") == "never":
        return Rules(policies, is_gate())
    filled = [path for path in policies if has_policy(directory / path)]
    try:
        changed = take_from_base(files, pull, undo)
    except (BaseError, OSError) as error:
        if isinstance(error, NoCheckout) and not is_gate():
            return Rules(policies, False)
        advice = "`rules-from: checkout` trusts the pull request's own."
        raise Failure(f"The base branch's rules could not be read. {error}\n{advice}") from error
    # Only the base can say whether there is a gate, since the pull request could remove `fail_on`.
    if not is_gate():
        undo.close()
        return Rules(policies, is_gate())
    # The pull request that adds a directory of policies must be able to pass.
    return Rules([path for path in policies if path not in filled or has_policy(directory / path)], True, changed)


def has_policy(path: Path) -> bool:
    return path.is_file() or any(name.endswith(POLICY) for *_, names in os.walk(path) for name in names)


def take_from_base(files: RuleFiles, pull: dict[str, Any], undo: ExitStack) -> list[str]:
    """Returns the names of the files that differ."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    bases: dict[Path, BaseBranch | None] = {}
    for path, endings in files.paths():
        root = repository(path, workspace)
        if root is None:
            if "base" in pull and path.exists() and workspace in path.resolve().parents:
                raise NoCheckout(f"{path} is not in a git checkout.")
            continue
        if root not in bases:
            is_ours = not is_another_project(root, pull)
            bases[root] = BaseBranch(root, base_commit(root, pull, setting("TOKEN")), undo) if is_ours else None
        if base := bases[root]:
            existed = path.exists()
            base.take(path, endings)
            if path in files.named and existed and not path.exists():
                base.write(path, b"")
    return sorted(file.relative_to(root).as_posix() for root, base in bases.items() if base for file in base.replaced)


def tfjson(rules: Rules, command: str, *options: str) -> subprocess.CompletedProcess[str]:
    plans = lines("PLANS")
    if not plans:
        raise Failure("The plans input is empty.")
    arguments = more_arguments()
    if command == "check":
        arguments = without_filters(arguments)
    arguments += [f"--policy={path}" for path in rules.policies] + [f"--waive={waiver}" for waiver in lines("WAIVE")]
    try:
        return subprocess.run(
            ["tfjson", f"--chdir={setting('WORKING_DIRECTORY') or '.'}", command, *options, *arguments, "--", *plans],
            # Provider plugins inherit the environment.
            env={name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise Failure(f"tfjson could not be started: {error}") from error


def failure(run: subprocess.CompletedProcess[str]) -> Failure:
    return Failure(f"tfjson failed with status {run.returncode}.\n{run.stderr.strip()}")


def markdown(rules: Rules, max_bytes: int) -> str:
    run = tfjson(rules, "review", "--format=markdown", f"--max-bytes={max_bytes}")
    if run.returncode != 0:
        raise failure(run)
    return run.stdout


def review(rules: Rules, room: int) -> tuple[str, str, bool]:
    """Sets the outputs. Returns the summary, a comment of `room` bytes, and whether a plan is errored."""
    run = tfjson(rules, "review", "--format=json", "--detailed-exitcode")
    try:
        report = json.loads(run.stdout)
    except ValueError:
        raise failure(run) from None
    totals = report["totals"]
    is_errored = "error" in totals
    if run.returncode not in ((1,) if is_errored else (0, 2)):
        raise failure(run)
    summary = markdown(rules, SUMMARY_BYTES)
    comment = summary if len(summary.encode()) <= room else markdown(rules, room)

    for warning in dict.fromkeys(warning for plan in report["plans"] for warning in plan["warnings"]):
        log("warning", warning)
    path = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]), "review.json")
    path.write_bytes(run.stdout.encode())
    output("report", str(path))
    output("totals", totals)
    output("has-changes", run.returncode != 0)
    output("has-destroys", "destroy" in totals or "replace" in totals)
    return summary, comment, is_errored


def gate(rules: Rules) -> None:
    """Annotates the findings, and fails if one is severe enough."""
    level = setting("FAIL_ON")
    # With no flag, the settings' `fail_on` applies.
    run = tfjson(rules, "check", "--format=github", *([f"--fail-on={level}"] if level else []))
    if run.returncode not in (0, 2):
        raise failure(run)
    sys.stdout.buffer.write(run.stdout.encode())
    if run.stderr:
        log("warning", run.stderr.strip())
    if run.returncode == 2:
        raise Failure(f"A finding is {f'at least {level}' if level else 'too severe'}, and no waiver covers it.")


def marker() -> str:
    key = json.dumps([setting("KEY"), setting("WORKING_DIRECTORY")])
    return f"<!-- tfjson review {hashlib.sha256(key.encode()).hexdigest()[:16]} -->"


def footer(pull: dict[str, Any]) -> str:
    """Names the commit, so that a comment which a later run never reached shows its age."""
    run = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}".format_map(os.environ)
    commit = f" for {pull['head']['sha']}" if "head" in pull else ""
    return f"\n<sub>From [this run]({run}){commit}.</sub>\n"


def pull_request() -> dict[str, Any]:
    """The run's pull request, if any. If GitHub won't describe it, it has only its number."""
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    pull: dict[str, Any] = event.get("pull_request") or {}
    # An issue_comment event calls a pull request an issue, and doesn't name its commit.
    issue = event.get("issue") or {}
    number = setting("PULL_REQUEST") or pull.get("number") or (issue.get("pull_request") and issue["number"])
    if not number:
        return {}
    if int(number) == pull.get("number"):
        return pull
    try:
        return Comments(setting("TOKEN"), int(number)).pull()
    except ApiError as error:
        log("warning", f"The comment can't name its commit. {error}")
        return {"number": int(number)}


def post(body: str, pull: dict[str, Any], *, only_update: bool = False) -> None:
    if setting("COMMENT") == "false":
        return
    if not pull:
        log("notice", "This run has no pull request, so the review is only in the job summary.")
        return
    try:
        if url := Comments(setting("TOKEN"), pull["number"]).publish(marker(), body, only_update=only_update):
            output("comment-url", url)
    except ApiError as error:
        message = f"No comment was written; see the job summary. {error}"
        if error.status not in (403, 404) or "rate limit" in str(error):
            raise Failure(message) from error
        # No setting of the workflow can help a fork, so that is no failure.
        is_fork = "head" in pull and (pull["head"]["repo"] or {}).get("full_name") != os.environ["GITHUB_REPOSITORY"]
        if is_fork and os.environ.get("GITHUB_EVENT_NAME") != "issue_comment":
            log("warning", f"A pull request from a fork gets a token that can't write. {message}")
        else:
            raise Failure(f"The token needs the permission `pull-requests: write`. {message}") from error


def main(undo: ExitStack) -> None:
    if setting("COMMENT") not in ("true", "false"):
        raise Failure("The comment input takes true or false.")
    if setting("PULL_REQUEST") and not setting("PULL_REQUEST").isdecimal():
        raise Failure("The pull-request input takes a number.")
    if setting("FAIL_ON") not in ("", "high", "medium", "low", "never"):
        raise Failure("The fail-on input takes high, medium, low or never.")
    if setting("RULES_FROM") not in ("base", "checkout"):
        raise Failure("The rules-from input takes base or checkout.")
    pull = pull_request()
    title = f"# {setting('TITLE')}\n\n" if setting("TITLE") else ""
    head, foot = f"{marker()}\n{title}", footer(pull)

    try:
        rules = choose_rules(pull, undo)
        notice = rules.notice()
        summary, comment, is_errored = review(rules, COMMENT_BYTES - len((head + notice + foot).encode()))
    except Failure as error:
        log("error", str(error))
        append("GITHUB_STEP_SUMMARY", title + FAILED)
        # An earlier review would pass for this commit's.
        post(head + FAILED + foot, pull, only_update=True)
        sys.exit(1)
    append("GITHUB_STEP_SUMMARY", title + notice + summary)
    post(head + notice + comment + foot, pull)
    if is_errored:
        raise Failure("Planning failed, so a plan is incomplete and can't be applied.")
    if rules.is_gate:
        gate(rules)


if __name__ == "__main__":
    try:
        with ExitStack() as stack:
            main(stack)
    except Failure as error:
        log("error", str(error))
        sys.exit(1)
