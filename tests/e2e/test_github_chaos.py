"""A small run of tests/bench/chaos.py."""
import subprocess
import sys

from harness import PROGRAM, ROOT


def test_kills_and_faults_leave_each_comment_and_issue_written_once():
    result = subprocess.run(
        [sys.executable, "-B", ROOT / "tests/bench/chaos.py", "--program", PROGRAM, "--steps=60",
         "--kills=6", "--disk-faults=3", "--breaks=2", "--gap=0.08", "--patience=90"],
        capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
