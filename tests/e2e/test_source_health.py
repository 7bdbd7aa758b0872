"""A source that is not working shows as failing, since when and why, also after a restart."""
from crashes import console, crash
from harness import call, wait_for
from loopback import NOT_FOUND, Reply
from mail_archives import section


def health(bot):
    return {source["name"]: source for source in call(bot.url, "/api/sources")[1]["sources"]}


def problem(bot, name, topic):
    def found():
        problems = health(bot)[name]["problems"]
        return next((each for each in problems if each["topic"] == topic), None)
    return wait_for(found, f"a problem with {topic}")


def test_each_kind_of_trouble_says_what_to_change(bot, jenkins, jira, pipermail):
    jenkins.job("Test_gc")
    pipermail.faults = {"": NOT_FOUND}
    jira.faults = {"": Reply(status=429, headers={"Retry-After": "900"})}
    bot.configure(jenkins.section('jobs = {"Test_*", "Tset_*"}') + section(pipermail.url)
                  + jira.section())
    bot.serve()
    assert 'fits "Tset_*"; change `jobs`' in problem(bot, "nightly", "jobs")["text"]
    assert "check archive" in problem(bot, "gc-dev", "polling")["text"]
    assert "no more requests" in problem(bot, "jbs", "polling")["text"]
    assert all(source["failing_since"] for source in health(bot).values())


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


def test_refused_posts_show_until_one_works(bot, jenkins):
    job = jenkins.job("gc")
    job.build(console=console(crash()), age=3600)
    bot.configure(jenkins.section("post = true\n poll_seconds = 1"))
    bot.run("sync")
    jenkins.faults = {"submitDescription": Reply(status=403)}
    job.build(console=console(crash(seed=1)))
    bot.serve()
    assert "give the bot's account Run/Update" in problem(bot, "nightly", "posting")["text"]
    jenkins.faults = {}
    job.build(console=console(crash(seed=2)))
    wait_for(lambda: not health(bot)["nightly"]["problems"], "a post that works")
