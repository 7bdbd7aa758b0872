"""A small check of the judge and the duplicate ranker, on data that neither was fitted to."""
import json
import sys
from random import Random

import pytest

from harness import ROOT

sys.path.append(str(ROOT / "tests/bench/training"))
import invented  # noqa: E402

PROJECTS = list(invented.invent(seed=2, rounds=5))
PAIRS = [pair for _, pair in PROJECTS]


def write_pairs(bot, pairs):
    path = bot.folder / "pairs.jsonl"
    path.write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    return path


def judged(bot):
    """For each pair: whether it is the same failure, and whether the bot said so."""
    history = bot.write_history(invented.history_of(PROJECTS))
    triages = {triage["id"]: triage for triage in bot.json_lines("replay", history)}
    return [(pair["label"] == "same",
             any(match["same_failure"] and match["id"].split("#")[0] == pair["old"].split("#")[0]
                 for match in triages[pair["new"]]["matches"])) for pair in PAIRS]


def precision_and_recall(results):
    right = sum(same and said for same, said in results)
    return (right / max(1, sum(said for _, said in results)),
            right / sum(same for same, _ in results))


def test_the_judge_tells_failures_apart(bot):
    precision, recall = precision_and_recall(judged(bot))
    assert precision >= 0.95 and recall >= 0.85


def test_a_judge_fitted_to_wrong_labels_fails_that_check(bot):
    wrong = [pair | {"label": "different"} for pair in PAIRS]
    weights = bot.folder / "weights.json"
    bot.run("train", "--task", "same_failure", "--pairs", write_pairs(bot, wrong),
            "--output", weights, bot.write_history(invented.history_of(PROJECTS)))
    fitted, shipped = (json.loads(path.read_text())
                       for path in (weights, ROOT / "config/weights.json"))
    assert {task for task in shipped if fitted[task] != shipped[task]} == {"checksum",
                                                                           "same_failure"}
    bot.environment["CRASHMATCH_WEIGHTS"] = str(weights)
    assert precision_and_recall(judged(bot))[1] < 0.5


def test_the_ranker_finds_a_report_in_other_words(bot):
    random = Random(3)
    inventor = invented.Inventor(random)
    common = [inventor.word() for _ in range(60)]
    subjects = [[inventor.word() for _ in range(8)] for _ in range(120)]
    order = [*range(100), *random.sample(range(70, 120), 50)]
    reports = []
    for number, subject in enumerate(order):
        words = random.sample(subjects[subject], 6)
        reports.append({
            "id": f"acme/vm#{number}", "project": "acme/vm", "author": f"reporter-{number}",
            "title": " ".join(words[:4] + random.sample(common, 2)),
            "body": " ".join(words + random.sample(common, 15)),
            "created_at": f"2024-01-{1 + number // 24:02}T{number % 24:02}:00:00Z"})
    triages = bot.json_lines("replay", bot.write_history(reports))
    first = [(subject, triage["matches"][0]) for subject, triage in zip(order, triages)
             if triage["matches"]][-50:]
    found = [match["id"] == f"acme/vm#{subject}" and match["verdict"]
             for subject, match in first if subject < 100]
    assert sum(map(bool, found)) >= 27
    assert sum(bool(match["verdict"]) for subject, match in first if subject >= 100) <= 2


@pytest.mark.parametrize("pairs, complaint", [
    (PAIRS[:2] + [{"new": "a", "old": "b", "label": "alike"}], "pairs.jsonl:3: a pair needs"),
    (PAIRS[:9] + [{"new": "a", "old": "b", "label": "same"}], "hold 9 of the 10 labelled pairs"),
])
def test_unusable_pairs_are_explained(bot, pairs, complaint):
    history = bot.write_history(invented.history_of(PROJECTS[:9]))
    assert complaint in bot.run("train", "--pairs", write_pairs(bot, pairs), history,
                                status=1).stderr
