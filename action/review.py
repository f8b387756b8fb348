"""Runs `tfjson review` and publishes the result. action.yml passes its inputs in the environment."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from comments import Comments
from github import ApiError

# GitHub counts a comment's characters, which are never more than its bytes.
COMMENT_BYTES = 65_536
SUMMARY_BYTES = 1_000_000

FAILED = "## No review\n\ntfjson failed, so the changes are not known. The run's log has the cause.\n"


class Failure(Exception):
    """Ends the step with its message."""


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


def tfjson(command: str, *options: str) -> subprocess.CompletedProcess[str]:
    plans = lines("PLANS")
    if not plans:
        raise Failure("The plans input is empty.")
    try:
        arguments = shlex.split(setting("ARGS"))
    except ValueError as error:
        raise Failure(f"The args input can't be read: {error}.") from error
    if command == "check":
        arguments = without_filters(arguments)
    arguments += [f"--policy={path}" for path in lines("POLICY")]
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


def markdown(max_bytes: int) -> str:
    run = tfjson("review", "--format=markdown", f"--max-bytes={max_bytes}")
    if run.returncode != 0:
        raise failure(run)
    return run.stdout


def review(room: int) -> tuple[str, str, bool]:
    """Sets the outputs. Returns the summary, a comment of `room` bytes, and whether a plan is errored."""
    run = tfjson("review", "--format=json", "--detailed-exitcode")
    try:
        report = json.loads(run.stdout)
    except ValueError:
        raise failure(run) from None
    totals = report["totals"]
    is_errored = "error" in totals
    if run.returncode not in ((1,) if is_errored else (0, 2)):
        raise failure(run)
    summary = markdown(SUMMARY_BYTES)
    comment = summary if len(summary.encode()) <= room else markdown(room)

    for warning in dict.fromkeys(warning for plan in report["plans"] for warning in plan["warnings"]):
        log("warning", warning)
    path = Path(tempfile.mkdtemp(dir=os.environ["RUNNER_TEMP"]), "review.json")
    path.write_bytes(run.stdout.encode())
    output("report", str(path))
    output("totals", totals)
    output("has-changes", run.returncode != 0)
    output("has-destroys", "destroy" in totals or "replace" in totals)
    return summary, comment, is_errored


def gate() -> None:
    """Annotates the findings, and fails if one is severe enough."""
    level = setting("FAIL_ON") or ("high" if lines("POLICY") else "never")
    if level == "never":
        return
    run = tfjson("check", "--format=github", f"--fail-on={level}")
    if run.returncode not in (0, 2):
        raise failure(run)
    sys.stdout.buffer.write(run.stdout.encode())
    if run.stderr:
        log("warning", run.stderr.strip())
    if run.returncode == 2:
        raise Failure(f"A finding is at least {level}, and no waiver covers it.")


def marker() -> str:
    key = json.dumps([setting("KEY"), setting("WORKING_DIRECTORY")])
    return f"<!-- tfjson review {hashlib.sha256(key.encode()).hexdigest()[:16]} -->"


def footer(pull: dict[str, Any]) -> str:
    """Names the commit, so that a comment which a later run never reached shows its age."""
    run = "{GITHUB_SERVER_URL}/{GITHUB_REPOSITORY}/actions/runs/{GITHUB_RUN_ID}".format_map(os.environ)
    commit = f" for {pull['head']['sha']}" if "head" in pull else ""
    return f"\n<sub>From [this run]({run}){commit}.</sub>\n"


def pull_request() -> dict[str, Any]:
    """The pull request to comment on, if any. If GitHub won't describe it, it has only its number."""
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
    pull: dict[str, Any] = event.get("pull_request") or {}
    # An issue_comment event calls a pull request an issue, and doesn't name its commit.
    issue = event.get("issue") or {}
    number = setting("PULL_REQUEST") or pull.get("number") or (issue.get("pull_request") and issue["number"])
    if not number or setting("COMMENT") == "false":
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


def main() -> None:
    if setting("COMMENT") not in ("true", "false"):
        raise Failure("The comment input takes true or false.")
    if setting("PULL_REQUEST") and not setting("PULL_REQUEST").isdecimal():
        raise Failure("The pull-request input takes a number.")
    if setting("FAIL_ON") not in ("", "high", "medium", "low", "never"):
        raise Failure("The fail-on input takes high, medium, low or never.")
    pull = pull_request()
    title = f"# {setting('TITLE')}\n\n" if setting("TITLE") else ""
    head, foot = f"{marker()}\n{title}", footer(pull)

    try:
        summary, comment, is_errored = review(COMMENT_BYTES - len((head + foot).encode()))
    except Failure as error:
        log("error", str(error))
        append("GITHUB_STEP_SUMMARY", title + FAILED)
        # An earlier review would pass for this commit's.
        post(head + FAILED + foot, pull, only_update=True)
        sys.exit(1)
    append("GITHUB_STEP_SUMMARY", title + summary)
    post(head + comment + foot, pull)
    if is_errored:
        raise Failure("Planning failed, so a plan is incomplete and can't be applied.")
    gate()


if __name__ == "__main__":
    try:
        main()
    except Failure as error:
        log("error", str(error))
        sys.exit(1)
