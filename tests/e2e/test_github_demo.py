"""The demo that contrib/quickstart runs."""
import subprocess
import sys

from harness import PROGRAM, ROOT


def test_the_demo_shows_a_duplicate_a_suspect_and_a_pull_requests_verdict():
    result = subprocess.run([sys.executable, "-B", ROOT / "contrib/demo/demo.py", PROGRAM],
                            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    duplicate, filing, verdict = result.stdout.split("\n\n  | ")[1:]
    assert all(words in duplicate for words in ("Same failure as #65", "comp:jit", "jit-dev"))
    assert "Suspect change: #85 Inline virtual calls earlier" in filing
    assert all(words in verdict for words in ("1 of 3 failed jobs looks new", "#61", "#89"))
    assert "quickstart --dashboard" in verdict and len(result.stdout.splitlines()) < 60
