#!/usr/bin/env python3
"""Usage: webhook_seeds.py FOLDER. Writes one webhook of each kind there, for the fuzz target."""
import itertools
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "contrib" / "demo"))

from actions import Actions, Job  # noqa: E402
from forge import Forge, Json  # noqa: E402
from stand_in import webhook_request  # noqa: E402


def main(folder: Path) -> None:
    numbers = itertools.count()

    def write(event: str, payload: Json) -> None:
        for server, form in ("", False), ("gitea ", True):
            body, _ = webhook_request(event, payload, form=form)
            (folder / f"seed-{next(numbers)}").write_bytes(f"{server}{event}\n".encode() + body)

    folder.mkdir(parents=True, exist_ok=True)
    forge = Forge("http://forge.invalid", write)
    repository, other = forge.create("acme/vm"), forge.create("acme/other", private=True)
    number = repository.open_issue("Crash", '{"ErrorMessage": "x"}', labels=["comp:gc", "invalid"],
                                   assignees=["gc-dev"], milestone={"title": "v1.2 and next"})
    repository.comment(number, "<!-- crashmatch -->\nAdvice", "bot")
    command = repository.comment(number, "```\n/crashmatch\n```\n/crashmatch quiet")
    repository.delete_comment(command)
    repository.close_issue(number)
    write("issues", repository.payload("opened", repository.issues[number], changes={
        "old_repository": other.describe(), "old_issue": {"number": 3}}))
    repository.transfer_issue(number, other)
    repository.delete_issue(repository.open_issue("Spam"))
    repository.merge("Fix", ["a.c"], "gc-dev")
    pull = repository.open_pull("Try", ["b.c"])
    repository.push(pull)
    Actions(forge).run(repository, [Job("linux", "Failed")], workflow="comp:ci", pull=pull)
    repository.rename("acme/machine")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
