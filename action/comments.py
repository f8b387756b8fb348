"""A pull request's comments, through GitHub's API."""

from __future__ import annotations

import itertools
import os
from typing import Any

from github import ApiError, request, retrying

PAGE = 100


class Comments:
    def __init__(self, token: str, number: int) -> None:
        self.token = token
        repository = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}"
        self.issues = f"{repository}/issues"
        self.thread = f"{self.issues}/{number}/comments"
        self.pull_url = f"{repository}/pulls/{number}"

    def pull(self) -> dict[str, Any]:
        """The pull request, for an event that doesn't hold it."""
        return dict(retrying(lambda: request(self.token, "GET", self.pull_url)))

    def publish(self, marker: str, body: str, *, only_update: bool) -> str | None:
        """Returns the comment's address. Each attempt looks for it anew, so a retry never posts twice."""

        def attempt() -> str | None:
            earlier = self.find(marker)
            return None if earlier is None and only_update else self.write(earlier, body)

        return retrying(attempt)

    def find(self, marker: str) -> int | None:
        """The first comment that starts with `marker` and that the token's owner wrote."""
        author = self.author()
        for page in itertools.count(1):
            comments = request(self.token, "GET", f"{self.thread}?per_page={PAGE}&page={page}")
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
            answer = request(self.token, "POST", self.thread, {"body": body})
        else:
            answer = request(self.token, "PATCH", f"{self.issues}/comments/{comment}", {"body": body})
        return str(answer["html_url"])

    def author(self) -> str:
        # REST's /user refuses a workflow's token and an app's. GraphQL answers for every kind.
        answer = request(self.token, "POST", os.environ["GITHUB_GRAPHQL_URL"], {"query": "{ viewer { login } }"})
        if answer.get("errors"):
            raise ApiError(f"GitHub did not say whose the token is: {answer['errors'][0]['message']}")
        return str(answer["data"]["viewer"]["login"])
