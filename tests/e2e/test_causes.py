"""A failed log gives its cause, and gives it once."""
CAUSE = "ledger: page 7 cannot be sealed twice"
STEP = f"Reading the ledger\n{CAUSE}\nClosing the ledger\n"
EARLIER = ("ERROR: the cache is cold\njava.io.EOFException: no cache\n"
           "\tat org.shop.Cache.read(Cache.java:3)\n")
LATER = "ERROR: no report to upload\n"
CHATTER = "".join(f"Checked shelf {number}\n" for number in range(300))
THROWN = ("java.lang.IllegalStateException: the till is open\n"
          "\tat org.shop.Till.close(Till.java:9)\n")


def actions(*steps):
    return "".join(f'##[group]Run ./step\necho "ERROR: no step failed"\n##[endgroup]\n{step}'
                   for step in steps) + "Post job cleanup.\n"


def travis(output, status):
    return f'travis_time:start:1f\r$ ./step\n{output}The command "./step" exited with {status}.\n'


EXIT = "##[error]Process completed with exit code 2.\n"
FAILED_LOGS = {
    "actions": actions(EARLIER, STEP + EXIT, LATER),
    "action": actions(EARLIER, f"Reading the ledger\n##[error]{CAUSE}\n", LATER),
    "azure": f"##[section]Starting: Cache\n{EARLIER}##[section]Starting: Seal\n{STEP}"
             f"##[error]Bash exited with code '2'.\n##[section]Starting: Upload\n{LATER}",
    "gitlab": f"{EARLIER}section_start:17:step_script\r\x1b[0K\n{STEP}"
              f"section_start:18:after_script\r\x1b[0K\n{LATER}ERROR: Job failed: exit code 2\n",
    "travis": travis(EARLIER, 0) + travis(STEP, 2) + LATER + "Done. Your build exited with 1.\n",
    "travis-cut-off": "travis_fold:end:system_info\n" + travis(EARLIER, 0) + STEP,
    "jenkins": f"{STEP}Build step 'Execute shell' marked build as failure\n{EARLIER}"
               "Finished: FAILURE\n",
    "pipeline": f'{STEP}Stage "Ship" skipped due to earlier failure(s)\n{LATER}'
                "ERROR: script returned exit code 2\nFinished: FAILURE\n",
    "make": f"{STEP}make[1]: *** [Makefile:4: seal] Error 2\nmake: *** [Makefile:9: all] Error 2\n",
    "long": CHATTER * 300 + STEP + "Finished: FAILURE\n",
}


def extract(bot, logs, *options):
    for name, text in logs.items():
        (bot.folder / name).write_text(text)
    found = {name: [] for name in logs}
    for signature in bot.json_lines("extract", "--json", *options, *logs):
        found[signature["input"]].append(signature)
    return found


def values(signatures, key):
    return [signature.get(key) for signature in signatures]


def test_the_guess_comes_from_the_failing_step(bot):
    for name, signatures in extract(bot, FAILED_LOGS).items():
        assert values(signatures, "message") == [CAUSE], name
        [guess] = signatures
        assert CAUSE in FAILED_LOGS[name].split("\n")[guess["log_line"] - 1], name
        assert (guess["format"], guess["class"], guess.get("generic")) == ("guess", "build", None)


def test_passing_logs_and_prose_give_nothing(bot):
    texts = {
        "actions": actions(EARLIER, STEP),
        "travis": f"travis_fold:end:system_info\n{travis(EARLIER, 0)}"
                  "Done. Your build exited with 0.\n",
        "retried": f"{STEP}ERROR: script returned exit code 2\n{EARLIER}Finished: SUCCESS\n",
        "no-verdict": STEP,
        "prose": "The build failed with an error, and I cannot see why. It exited with 1.\n",
    }
    assert extract(bot, texts) == {name: [] for name in texts}


def test_a_log_said_to_have_failed_always_gets_a_guess(bot):
    found = extract(bot, {"alarming": STEP, "calm": "Reading\nClosing\n", "silent": EXIT},
                    "--failed")
    assert {name: (guess["message"], guess.get("generic", False))
            for name, [guess] in found.items()} == {
        "alarming": (CAUSE, False), "calm": ("Closing", True),
        "silent": ("Process completed with exit code 2.", True)}


def test_what_the_passing_log_has_is_not_the_cause(bot):
    def noise(worker):
        return f"ERROR: worker {worker} failed to read its cache\n{THROWN}"
    (bot.folder / "passing").write_text(noise(1) + CHATTER * 20 + "Done\n")
    logs = {"log": STEP + noise(22)}
    assert values(extract(bot, logs, "--failed")["log"], "message") == ["the till is open"]
    assert values(extract(bot, logs, "--failed", "--passing", "passing")["log"],
                  "message") == [CAUSE]
    assert "missing" in bot.run("extract", "--passing", "missing", "log", status=1).stderr


def test_repeats_of_a_guess_group_and_other_causes_do_not(bot):
    line = "{} error: job {} could not lock /tmp/{}/ledger after {}\n"
    found = extract(bot, {
        "monday": line.format("Mon Feb 12 08:30:02 UTC 2024", "a7x9k2", "tmpkqzvwa", "45s"),
        "friday": line.format("Fri Mar 1 23:01:44 UTC 2024", "z3b8qq", "tmpbhrrty", "1m 3s"),
        "other": "error: job a7x9k2 could not read its rates\n"}, "--failed")
    monday, friday, other = (guess["fingerprint"] for [guess] in found.values())
    assert monday == friday != other


IDLE = ('"Reaper" #2 daemon prio=10 waiting on condition\n'
        "\tat org.shop.Reaper.sleep(Reaper.java:4)\n\tat org.shop.Reaper.run(Reaper.java:9)\n")
ONE_CAUSE = {
    "suite": ("Running test cmdLineTester_shop_0 ...\ncart.c line 9: the total is wrong\n"
              "cmdLineTester_shop_0_FAILED\nmake: *** [test] Error 2\n",
              ("test", "failure", "cmdLineTester_shop")),
    "time-out": (f"TEST: shop/Slow.java\nTimeout signalled after 120 seconds\n{IDLE}"
                 "TEST RESULT: Error. Program timed out\njdk_shop_0_FAILED\n",
                 ("test", "timeout", "shop/Slow.java")),
    "compiler": ("".join(f"part{number}.c:9:1: error: no t{number}\n" for number in range(500)),
                 ("build", "failure", None)),
    "maven": ("org.shop.TillTest.close -- Time elapsed: 0.1 s <<< ERROR!\n" + THROWN +
              "[ERROR] Failed to execute goal a:b on project shop: There are test failures.\n",
              ("test", "java.lang.IllegalStateException", "org.shop.TillTest.close")),
    "printed": ("write: No space left on device\n--- FAIL: TestFullDisk (0.01s)\n",
                ("test", "failure", "TestFullDisk")),
    "survived": (f"curl: (6) Could not resolve host: example.org\n{CHATTER}{STEP}",
                 ("build", "failure", None)),
    "lost": (f"Agent went offline during the build\n{THROWN}",
             ("infrastructure", "failure", None)),
    "uncaught": (f"{CHATTER}{THROWN}Error: the step failed\n",
                 ("crash", "java.lang.IllegalStateException", None)),
}


def test_one_cause_is_one_failure(bot):
    found = extract(bot, {name: text for name, (text, _) in ONE_CAUSE.items()}, "--failed")
    for name, (_, expected) in ONE_CAUSE.items():
        assert [(signature["class"], signature["kind"], signature.get("test"))
                for signature in found[name]] == [expected], name


def test_an_exception_logged_long_before_comes_after_the_cause(bot):
    found = extract(bot, {"guess": THROWN + CHATTER + STEP,
                          "test": THROWN + CHATTER + "not ok 3 - totals\n"}, "--failed")
    assert values(found["guess"], "format") == ["guess", "java"]
    assert values(found["test"], "test") == ["totals", None]


def report(number, kind="build", **fields):
    return {"kind": kind, "id": f"r{number}", "project": "acme/shop", "title": "The build failed",
            "job": "linux", "created_at": f"2024-02-{number + 1:02}T08:00:00Z", **fields}


def test_only_a_failed_builds_texts_count_as_failed_logs(bot):
    history = bot.write_history([
        report(0, body=STEP),
        report(1, body="Job 7 failed", attachments=[{"id": "console", "body": CHATTER + STEP}]),
        report(2, kind="issue", body=FAILED_LOGS["make"]),
        report(3),
    ])
    body, attached, issue, empty = bot.json_lines("replay", history)
    assert values(body["signatures"], "message") == [CAUSE]
    assert values(attached["failures"], "id") == values(body["failures"], "id")
    assert not issue["signatures"] and not empty["signatures"]


def failures_of(bot, *builds):
    history = bot.write_history([report(number, **keys) for number, keys in enumerate(builds)])
    return [values(triage["failures"], "class") for triage in bot.json_lines("replay", history)]


def test_a_crash_after_a_tests_verdict_is_not_that_tests(bot):
    running = "[ RUN      ] Till.Closes\ntill_test.cc:12: Failure\nValue of: closed\n"
    verdict = "[  FAILED  ] Till.Closes (1 ms)\n"
    panic = ("panic: the shelf is gone\n\ngoroutine 1 [running]:\n"
             "main.stock()\n\t/src/shelf.go:8 +0x1d\n")
    found = extract(bot, {"after": running + verdict + panic, "during": running + panic})
    assert values(found["after"], "test") == [None, "Till.Closes"]
    assert values(found["during"], "test") == ["Till.Closes", "Till.Closes"]
    assert failures_of(bot, {"body": running + verdict + panic}) == [["crash", "test"]]


def test_an_outage_explains_only_an_exception_that_speaks_of_it(bot):
    def raised(error):
        return ('Traceback (most recent call last):\n  File "/src/rates.py", line 4, in load\n'
                f"    read()\n{error}\n")
    outage = "curl: (6) Could not resolve host: example.org\n"
    own = raised("KeyError: 'euro'")
    caused = raised("urllib.error.URLError: <urlopen error [Errno -2] Name or service not known>")
    assert failures_of(
        bot,
        {"body": actions(outage + own + EXIT)},
        {"body": actions(outage + EXIT, own + EXIT)},
        {"body": actions(outage + caused + EXIT)},
        {"body": actions(outage + EXIT, caused + EXIT)},
        {"body": actions(own + outage + EXIT)},
    ) == [["crash"], ["infrastructure", "crash"]] + [["infrastructure"]] * 3


def test_context_is_read_past_lines_that_only_resemble_it(bot):
    text = ("See Till.java, step_1\nPages 1..1234567 of build #41\nshop_sanity_2\n"
            f"It broke in 0a1b2c3..4d5e6f7, like #12 and JDK-8123456\n{THROWN}")
    [signature] = extract(bot, {"text": text})["text"]
    assert (signature["test"], signature["commit_range"], signature["references"]) == (
        "shop_sanity", "0a1b2c3..4d5e6f7", ["#12", "JDK-8123456"])


def test_a_plain_failure_is_summed_up_by_its_place_or_its_message(bot):
    found = extract(bot, {"placed": "cart.c line 9: the total is wrong\n",
                          "bare": "write: No space left on device\n"})
    assert values(found["placed"] + found["bare"], "summary") == [
        "Failure at cart.c:9: the total is wrong", "No space left on device"]
