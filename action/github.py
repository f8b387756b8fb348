"""Requests to GitHub's API, tried again as its documentation asks."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from email.message import Message
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen

T = TypeVar("T")

ATTEMPTS = 4
# A job should fail rather than sit for longer than this.
LONGEST_WAIT = 300


class ApiError(Exception):
    """A request that failed. `status` is None if there was no HTTP error.

    `wait` is the least number of seconds before another attempt, or None if one would not help.
    """

    def __init__(self, message: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(message)
        self.status, self.wait = status, wait


def wait_after(status: int, headers: Message, reason: str) -> float | None:
    retry_after, reset = headers.get("retry-after", ""), headers.get("x-ratelimit-reset", "")
    if status < 500 and status not in (403, 429):
        return None
    if retry_after.isdecimal():
        return int(retry_after)
    if status >= 500:
        return 0
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - time.time(), 0)
    return 60 if status == 429 or "secondary rate limit" in reason else None


def retrying(attempt: Callable[[], T]) -> T:
    """`attempt` must be safe to repeat, since a request that failed may still have been carried out."""
    for failures in range(ATTEMPTS - 1):
        try:
            return attempt()
        except ApiError as error:
            if error.wait is None or error.wait > LONGEST_WAIT:
                raise
            time.sleep(max(error.wait, 2**failures))
    return attempt()


def request(token: str, method: str, url: str, body: dict[str, str] | None = None) -> Any:
    data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
    headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
    sent = Request(url, data, headers, method=method)
    sent.add_unredirected_header("Authorization", f"Bearer {token}")
    try:
        with urlopen(sent, timeout=60) as response:
            return json.load(response)
    except HTTPError as error:
        reason = error.read(300).decode(errors="replace")
        wait = wait_after(error.code, error.headers, reason)
        raise ApiError(f"{method} {url} gave {error.code}: {reason}", error.code, wait) from error
    except (OSError, HTTPException, json.JSONDecodeError) as error:
        raise ApiError(f"{method} {url} failed: {error}", wait=0) from error
