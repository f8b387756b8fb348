"""A pull request's comments, through GitHub's API."""

from __future__ import annotations

import itertools
import json
import os
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

PAGE = 100


class ApiError(Exception):
    """A request that failed. `status` is None if there was no HTTP error."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Comments:
    def __init__(self, token: str, number: int) -> None:
        self.token = token
        self.issues = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        self.thread = f"{self.issues}/{number}/comments"

    def find(self, marker: str) -> int | None:
        """The first comment that starts with `marker` and that the token's owner wrote."""
        author = self.author()
        for page in itertools.count(1):
            comments = self.request("GET", f"{self.thread}?per_page={PAGE}&page={page}")
            for comment in comments:
                # A deleted account's comment has no user.
                is_ours = (comment.get("user") or {}).get("login") == author
                if is_ours and (comment.get("body") or "").startswith(marker):
                    return int(comment["id"])
            if len(comments) < PAGE:
                break
        return None

    def write(self, comment: int | None, body: str) -> str:
        """Updates `comment`, or adds one. Returns its address."""
        if comment is None:
            answer = self.request("POST", self.thread, {"body": body})
        else:
            answer = self.request("PATCH", f"{self.issues}/comments/{comment}", {"body": body})
        return str(answer["html_url"])

    def author(self) -> str:
        # REST's /user refuses a workflow's token and an app's. GraphQL answers for every kind.
        answer = self.request("POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": "{ viewer { login } }"})
        if answer.get("errors"):
            raise ApiError(f"GitHub did not say whose the token is: {answer['errors'][0]['message']}")
        return str(answer["data"]["viewer"]["login"])

    def request(self, method: str, url: str, body: dict[str, str] | None = None) -> Any:
        data = None if body is None else json.dumps(body, ensure_ascii=False).encode()
        headers = {"Accept": "application/vnd.github+json", "Content-Type": "application/json"}
        request = Request(url, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=60) as response:
                return json.load(response)
        except HTTPError as error:
            reason = error.read(300).decode(errors="replace")
            raise ApiError(f"{method} {url} gave {error.code}: {reason}", error.code) from error
        except (OSError, json.JSONDecodeError) as error:
            raise ApiError(f"{method} {url} failed: {error}") from error
