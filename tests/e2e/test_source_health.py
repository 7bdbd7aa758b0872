"""A source that is not working is still known to be failing after a restart."""
from harness import call, wait_for
from loopback import Reply


def health(bot):
    return {source["name"]: source for source in call(bot.url, "/api/sources")[1]["sources"]}


def problem(bot, name, topic):
    def found():
        problems = health(bot)[name]["problems"]
        return next((each for each in problems if each["topic"] == topic), None)
    return wait_for(found, f"a problem with {topic}")


def test_a_restart_keeps_the_last_good_poll_and_the_start_of_the_trouble(bot, jenkins):
    jenkins.job("gc")
    bot.configure(jenkins.section('jobs = {"gone"}'))
    bot.run("sync")
    jenkins.faults = {"": Reply(status=401)}
    bot.serve()
    problem(bot, "nightly", "polling")
    before = health(bot)["nightly"]
    bot.stop()

    jenkins.faults = {}
    with jenkins.lock:
        bot.configure(jenkins.section())
        bot.serve()
        after = health(bot)["nightly"]
    keys = "last_poll", "failing_since", "problems"
    assert before["last_poll"] and [after[key] for key in keys] == [before[key] for key in keys]
    wait_for(lambda: not health(bot)["nightly"]["failing_since"], "the recovery")
