"""Real git repositories, and a small C program whose twelfth of twenty commits makes it crash."""
import os
import subprocess

START = 1_700_000_000
ENVIRONMENT = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.count = 0
        folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, author="dev-0", stdin=None):
        when = f"{START + 60 * self.count} +0000"
        identity = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value
                    in (("NAME", author), ("EMAIL", f"{author}@example.org"), ("DATE", when))}
        return subprocess.check_output(["git", *arguments], cwd=self.folder, input=stdin,
                                       env=ENVIRONMENT | identity, text=True).strip()

    def commit(self, title, files, author="dev-0"):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.count += 1
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", title, author=author)
        return self.git("rev-parse", "HEAD")

    def edit(self, title, name, old, new, author="dev-0"):
        text = (self.folder / name).read_text()
        assert old in text
        return self.commit(title, {name: text.replace(old, new, 1)}, author)


LEDGER = """\
struct entry { int amount; struct entry *next; };

int ledger_fee(void)
{
    return 100;
}

static int last_amount(struct entry *entry)
{
    while (entry && entry->next)
        entry = entry->next;
    return entry ? entry->amount : 0;
}

int ledger_seal(struct entry *entries)
{
    return last_amount(entries);
}
"""
MAIN = """\
int ledger_seal(void *entries);

int main(void)
{
    int status = 0;
    return ledger_seal(0) + status;
}
"""
MODULES = ["audit", "export", "rates", "tax"]


def ledger_program(folder):
    """Returns the repository, its good commit and the culprit, which dev-7 wrote. Others change
    the same file, and the caller."""
    repository = Repository(folder)
    others = {f"src/{name}.c": f"int {name}_limit(void)\n{{\n    return 0;\n}}\n"
              for name in MODULES}
    good = repository.commit("Start", {"src/ledger.c": LEDGER, "src/main.c": MAIN, **others})
    for number in range(1, 21):
        author, name = f"dev-{number % 5}", MODULES[number % 4]
        if number == 12:
            culprit = repository.edit("Drop a needless check", "src/ledger.c",
                                      "entry && entry->next", "entry->next", "dev-7")
        elif number in (5, 17):
            repository.edit("Raise the ledger's fee", "src/ledger.c", "return 100", "return 1000",
                            author)
        elif number == 19:
            repository.edit("Name the status", "src/main.c", "status = 0", "status = 1 - 1", author)
        else:
            repository.edit(f"Raise the {name} limit", f"src/{name}.c", "return ", "return 1 + ",
                            author)
    return repository, good, culprit


def run_ledger(repository):
    """Builds the working tree with AddressSanitizer, and returns what it prints."""
    program = repository.folder.parent / "ledger"
    subprocess.run(["gcc", "-g", "-fsanitize=address", "-o", program, "src/main.c", "src/ledger.c"],
                   cwd=repository.folder, check=True)
    return subprocess.run([program], capture_output=True, text=True, env={}).stderr
