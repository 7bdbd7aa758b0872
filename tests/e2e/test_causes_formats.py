"""The failures of test runners, compilers, linters, package managers and machines."""
from pathlib import Path

TOOL_OUTPUT = Path(__file__).parent / "tool_output"

# For each tool, every failure as its test, its site and a part of its message.
PRINTED = {
    "bats": [("totals three lines", None, "")],
    "ctest": [("waits", None, ""), ("totals", None, "")],
    "eslint": [(None, "cart.js:1", "'price' is not defined")],
    "exunit": [("CartTest: totals three lines", "cart_test.exs:4", "Assertion with == failed")],
    "flake8": [(None, "cart.py:1", "F401")],
    "gcc": [(None, "cart.c:1", "'price' undeclared")],
    "go-build": [(None, "cart.go:3", "undefined: price")],
    "go-test": [("TestTotal/three_lines", "cart_test.go:7", "got 20, want 30")],
    "go-test-verbose": [("TestTotal/three_lines", None, "")],
    "gtest": [("Cart.Totals", "cart_test.cc:2", "1 + 1 == 3")],
    "jasmine": [("Cart totals three lines", "cart.test.js:2", "Expected 20 to be 30"),
                ("Cart adds tax", "cart.test.js:3", "Expected 1 to be 2")],
    "javac": [(None, "Cart.java:1", "cannot find symbol")],
    "jest": [("Cart › totals three lines", "cart.test.js:2", "toBe"),
             ("Cart › adds tax", "cart.test.js:3", "toBe")],
    "ld": [(None, None, "undefined reference to `price'")],
    "meson": [("totals three lines", None, "")],
    "minitest": [("CartTest#test_total", "cart_test.rb:4", "Expected: 30")],
    "mocha": [("Cart totals three lines", "cart.spec.js:3", "the total is wrong")],
    "node-spec": [("totals three lines", "node.js:4", "the total is wrong")],
    "node-tap": [("totals three lines", None, "the total is wrong")],
    "phpunit": [("CartTest::testTotal", "CartTest.php:3", "20 is identical to 30")],
    "prettier": [(None, "till.js", "not formatted")],
    "prove": [("totals three lines", "cart.t:2", "got: '20'")],
    "pytest": [("test_cart.py::TestCart::test_price[no price]", "cart.py:5", "'price'"),
               ("test_cart.py::test_total", "test_cart.py:13", "assert (1 + 1) == 3")],
    "rspec": [("Cart totals three lines", "cart_spec.rb:3", "expected: 30")],
    "rust-test": [("cart::totals_three_lines", "cart.rs:3", "the total is wrong")],
    "rustc": [(None, "till.rs:1", "mismatched types")],
    "shellcheck": [(None, "tidy.sh:2", "SC2086")],
    "tape": [("totals three lines", "test.js:586", "")],
    "tsc": [(None, "cart.ts:1", "TS2322")],
    "unittest": [("check_cart.CartTest.test_total", "check_cart.py:6", "2 != 3")],
    "vitest": [("cart.test.js > Cart > totals three lines", "cart.test.js:2", "20 to be 30"),
               ("cart.test.js > Cart > adds tax", "cart.test.js:3", "1 to be 2")],
}
PRINTED["pytest-short"] = PRINTED["pytest"]

# Texts in the manner of tools that take long to install or run, each with its one failure.
TESTS = {
    "total(org.shop.CartTest)  Time elapsed: 0.1 sec  <<< FAILURE!\n"
    "java.lang.AssertionError: short\n\tat org.shop.CartTest.total(CartTest.java:9)":
        ("org.shop.CartTest.total", None, "short"),
    '<testcase name="total" classname="org.shop.CartTest">\n<failure message="short"/>':
        ("org.shop.CartTest.total", None, ""),
    "CartTest > total() FAILED\n    java.lang.AssertionError at CartTest.java:9":
        ("CartTest > total()", "CartTest.java:9", ""),
    "[info] - totals lines *** FAILED ***\n[info]   20 did not equal 30 (CartSpec.scala:9)":
        ("totals lines", "CartSpec.scala:9", "20 did not equal 30"),
    "FAIL in (total) (cart_test.clj:9)\nexpected: (= 30 20)":
        ("total", "cart_test.clj:9", "(= 30 20)"),
    "• [FAILED] [0.1 seconds]\nCart [It] totals lines\n/src/cart_test.go:5\n"
    "  [FAILED] short\n  In [It] at: /src/cart_test.go:9 @ 01/02/24":
        ("Cart totals lines", "cart_test.go:9", "short"),
    "Running test: Shop.Cart.Total()\nSystem.Exception: short\n   at Shop.Cart.Sum()\n"
    "Failed test: Shop.Cart.Total()": ("Shop.Cart.Total", None, "short"),
    f"{'-' * 79}\ntotals lines\n{'-' * 79}\ncart.cpp:5\n{'.' * 79}\n\ncart.cpp:9: FAILED:\n"
    "  REQUIRE( total == 30 )": ("totals lines", "cart.cpp:9", "total == 30"),
    "/src/CartTests.swift:9: error: -[CartTests testTotal] : XCTAssertTrue failed\n"
    "Test Case '-[CartTests testTotal]' failed (0.1 seconds).":
        ("CartTests testTotal", "CartTests.swift:9", "XCTAssertTrue"),
    "── Failure ('test-cart.R:9:3'): totals lines ──\n20 not equal to 30.":
        ("totals lines", "test-cart.R:9", "not equal"),
    "Failure -> spec/cart_spec.lua @ 5\ncart totals lines\nspec/cart_spec.lua:9: Not equal.":
        ("cart totals lines", "cart_spec.lua:9", "Not equal"),
    "  totals lines: FAIL (0.01s)\n    expected: 30\n  adds tax: OK":
        ("totals lines", None, "expected: 30"),
    "        FAIL [   0.1s] shop cart::total": ("cart::total", None, ""),
    "not ok 3 cart/total\n  ---\n  stack: |-\n    Error: ENOSPC: no space left on device\n  ...":
        ("cart/total", None, ""),
}
BUILDS = {
    "src/Cart.hs:9:5: error: [GHC-88464]\n    Variable not in scope: price":
        (None, "Cart.hs:9", "not in scope"),
    "e: file:///src/Cart.kt:9:5 Unresolved reference: price": (None, "Cart.kt:9", "Unresolved"),
    "[error] /src/Cart.scala:9:5: not found: value price": (None, "Cart.scala:9", "not found"),
    "app/cart.rb:9:5: C: Style/Semicolon: Do not use it.": (None, "cart.rb:9", "Style/Semicolon"),
    "npm error code ETARGET\nnpm error notarget No matching version found for till@9.":
        (None, None, "No matching version"),
    "E: Unable to locate package libtill-dev": (None, None, "libtill-dev"),
    "  Problem 1\n    - shop/till 9 requires php 9": (None, None, "requires php"),
    "* What went wrong:\nExecution failed for task ':cart:icons'.\n> Two icons have one name":
        (None, None, "Two icons"),
    "curl: (22) The requested URL returned error: 404": (None, None, "404"),
    "curl: (7) Failed to connect to localhost port 8080: Connection refused":
        (None, None, "localhost"),
}
INFRASTRUCTURE = {
    "##[error]The runner has received a shutdown signal.": "The agent was lost",
    "java.io.IOException: Backing channel 'mac-3' is disconnected.\n"
    "\tat hudson.remoting.Channel.call(Channel.java:9)": "The agent was lost",
    "Build timed out (after 60 minutes). Marking the build as aborted.": "The build timed out",
    "No output has been received in the last 10m0s, this may be a stall": "The build timed out",
    "Killed\n##[error]Process completed with exit code 137.": "exit code 137",
    "Out of memory: Killed process 4410 (till) total-vm:81200kB": "killed till",
    "    Reason:       OOMKilled": "OOMKilled",
    "cart.c:9:1: fatal error: error writing to /tmp/cc1.s: No space left on device\n"
    "till.c:3:1: error: ld returned 1": "No space left on device",
    "fatal: unable to access 'https://example.org/shop.git/': error: 502": "checkout failed",
    "toomanyrequests: You have reached your pull rate limit.": "rate limit",
    "curl: (56) Recv failure: Connection reset by peer": "Connection reset",
    "[ERROR] Failed to execute goal on project shop: Could not transfer artifact a:b:jar:1":
        "Could not transfer",
    "error: the download of the schema timed out": "timed out",
    "java.io.IOException: Failed to create a temp file\n"
    "\tat hudson.FilePath.createTextTempFile(FilePath.java:9)": "temp file",
}


def failures_of(bot, texts):
    for number, text in enumerate(texts):
        (bot.folder / str(number)).write_text(text + "\n")
    found = [[] for _ in texts]
    for signature in bot.json_lines("extract", "--failed", "--json", *range(len(texts))):
        found[int(signature["input"])].append(signature)
    return found


def check(signatures, expected, name):
    def site(signature):
        return ":".join(str(signature[key]) for key in ("file", "line") if key in signature) or None
    assert [(found.get("test"), site(found)) for found in signatures] == [
        (test, place) for test, place, _ in expected], name
    for found, (_, _, message) in zip(signatures, expected):
        assert message in found.get("message", ""), name


def test_what_real_tools_print(bot):
    assert {path.stem for path in TOOL_OUTPUT.glob("*.log")} == set(PRINTED)
    texts = [(TOOL_OUTPUT / f"{tool}.log").read_text() for tool in PRINTED]
    for tool, signatures in zip(PRINTED, failures_of(bot, texts)):
        check(signatures, PRINTED[tool], tool)
        assert not {"guess", "infrastructure"} & {signatures[0]["format"], signatures[0]["class"]}


def test_pytest_keeps_its_frames(bot):
    for name in ("pytest.log", "pytest-short.log"):
        first = bot.json_lines("extract", "--json", TOOL_OUTPUT / name)[0]
        assert (first["kind"], first["frames"]) == ("KeyError", ["price", "test_price"])


def test_other_runners_and_build_tools(bot):
    for cases, expected_class in ((TESTS, "test"), (BUILDS, "build")):
        for text, signatures in zip(cases, failures_of(bot, cases)):
            check(signatures, [cases[text]], text)
            assert signatures[0]["class"] == expected_class, text


def test_faults_of_the_infrastructure(bot):
    for text, signatures in zip(INFRASTRUCTURE, failures_of(bot, INFRASTRUCTURE)):
        assert [found["class"] for found in signatures] == ["infrastructure"], text
        assert INFRASTRUCTURE[text] in signatures[0]["message"]


SERVICES = {
    "actions": lambda number, line: f"2024-02-11T08:30:{number % 60:02}.1140000Z {line}",
    "gh": lambda number, line: f"linux\tRun tests\t2024-02-11T08:30:02.{number:07}Z ^[[1m{line}",
    "gitlab": lambda number, line: f"2024-02-11T08:30:02.{number:06}Z 01O \x1b[0K{line}\x1b[0;m",
    "travis": lambda number, line: f"\x1b[0K\x1b[31;1m{line}\x1b[0m\r",
    "jenkins": lambda number, line: f"[2024-02-11T08:30:02.{number:03}Z] {line}",
    "timestamper": lambda number, line: f"08:30:{number % 60:02} {line}",
    "docker": lambda number, line: f"#12 {number}.104 {line}",
    "compose": lambda number, line: f"shop-1  | {line}",
    "kubernetes": lambda number, line: f"2024-02-11T08:30:02.{number:09}+01:00 stderr F {line}",
    "kubectl": lambda number, line: f"[pod/shop-5c9/tests] {line}",
    "progress": lambda number, line: f"{line}" if number else f" 10% [#  ]\r100% [###]\r{line}",
}


def test_no_service_changes_what_is_read(bot):
    def essence(signatures):
        return [(found["fingerprint"], found.get("test"), found["log_line"])
                for found in signatures]
    texts = [path.read_text() for path in sorted(TOOL_OUTPUT.glob("*.log"))]
    texts.append("Reading the ledger\nerror: page 7 is sealed\nClosing the ledger")
    plain = failures_of(bot, texts)
    for service, dress in SERVICES.items():
        dressed = ["\n".join(dress(*pair) for pair in enumerate(text.split("\n")))
                   for text in texts]
        for text, found, expected in zip(dressed, failures_of(bot, dressed), plain):
            assert essence(found) == essence(expected), f"{service}:\n{text}"
