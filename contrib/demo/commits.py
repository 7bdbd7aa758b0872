"""A repository's commits and branches."""
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shapes import FOUNDED, sha_of, timestamp

# Each changed file's patch, from its first "@@" line on; or else only the files' names.
Files = Mapping[str, str] | Iterable[str]


def patches_of(files: Files) -> dict[str, str]:
    return dict(files) if isinstance(files, Mapping) else dict.fromkeys(files, "")


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: list[str]
    message: str
    author: str
    at: str
    patches: dict[str, str]


class Commits:
    def __init__(self) -> None:
        root = Commit(sha_of("root"), [], "Start the project", "founder", FOUNDED, {})
        self.by_sha = {root.sha: root}
        self.tips = {"main": root.sha}

    def add(self, message: str, files: Files = (), author: str = "contributor",
            at: str | None = None, branch: str = "main", sha: str | None = None,
            parents: list[str] | None = None) -> str:
        """A new branch starts from `main`. `sha` and `parents` let it copy a real commit."""
        if parents is None:
            parents = [self.tips.get(branch, self.tips["main"])]
        commit = Commit(sha or sha_of(message, parents, len(self.by_sha)), parents, message, author,
                        at or timestamp(), patches_of(files))
        self.by_sha[commit.sha] = commit
        self.tips[branch] = commit.sha
        return commit.sha

    def find(self, name: str) -> Commit | None:
        """By a branch's name, or by all or the start of its hash."""
        return self.by_sha.get(self.tips.get(name, name)) or next(
            (commit for sha, commit in self.by_sha.items() if sha.startswith(name)), None)

    def ancestry(self, tip: Commit) -> set[str]:
        found: set[str] = set()
        waiting = [tip.sha]
        while waiting:
            if (sha := waiting.pop()) not in found and sha in self.by_sha:
                found.add(sha)
                waiting += self.by_sha[sha].parents
        return found

    def between(self, base: Commit, head: Commit) -> list[Commit]:
        """Oldest first."""
        wanted = self.ancestry(head) - self.ancestry(base)
        return [commit for sha, commit in self.by_sha.items() if sha in wanted]
