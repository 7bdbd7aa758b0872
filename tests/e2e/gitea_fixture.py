"""A real Gitea on loopback."""
import json
import os
import shutil
import subprocess
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from harness import PATIENCE, reserved_port, wait_for

PROGRAM = Path(os.environ.get("CRASHMATCH_GITEA",
                              Path.home() / ".cache/crashmatch/gitea/bin/gitea"))
PASSWORD = "test-password-1"

# By default Gitea listens on every interface and looks for updates and avatars.
SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 3
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[mirror]
ENABLED = false
[actions]
ENABLED = false
[repository]
DISABLE_MIGRATIONS = true
[openid]
ENABLE_OPENID_SIGNIN = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[webhook]
ALLOWED_HOST_LIST = loopback
"""


class Gitea:
    """Its users are `bot`, an administrator, `maintainer` and `reporter`."""

    def __init__(self, folder, port):
        self.web = f"http://127.0.0.1:{port}"
        self.api = f"{self.web}/api/v1"
        self.process = None
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        (folder / "custom/conf").mkdir(parents=True)
        (folder / "custom/conf/app.ini").write_text(SETTINGS.format(port=port))
        self.program = folder / "gitea"
        self.folder = folder
        self.how = {"cwd": folder, "env": {"HOME": str(folder), "GITEA_WORK_DIR": str(folder),
                                           "PATH": "/usr/bin:/bin", "USER": "nobody"}}
        # Gitea refuses to run as root, and `nobody` may not enter root's home.
        if os.geteuid() == 0:
            subprocess.run(["chown", "-R", "nobody", folder], check=True)
            self.how |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
        try:
            os.link(PROGRAM.resolve(), self.program)
        except OSError:
            shutil.copy(PROGRAM, self.program)

    def command(self, *arguments):
        result = subprocess.run([self.program, *arguments], capture_output=True, text=True,
                                **self.how)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def start(self):
        self.command("migrate")
        created = self.command("admin", "user", "create", "--admin", "--username", "bot",
                               "--password", PASSWORD, "--email", "bot@example.invalid",
                               "--must-change-password=false", "--access-token")
        self.token = next(line for line in created.splitlines() if "token" in line).split()[-1]
        with open(self.folder / "log.txt", "w") as log:
            self.process = subprocess.Popen([self.program, "web"], stdout=log, stderr=log,
                                            **self.how)
        wait_for(self.is_up, "Gitea")
        for name in "maintainer", "reporter":
            self.call("POST", "/admin/users", username=name, password=PASSWORD,
                      email=f"{name}@example.invalid", must_change_password=False)

    def is_up(self):
        assert self.process.poll() is None, (self.folder / "log.txt").read_text()
        try:
            return self.call("GET", "/version")
        except urllib.error.URLError:
            return None

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def send(self, method, path, body, content_type, who="bot"):
        request = urllib.request.Request(self.api + path, body, method=method, headers={
            "Authorization": f"Bearer {self.token}", "Content-Type": content_type, "Sudo": who})
        with self.opener.open(request, timeout=PATIENCE) as response:
            return json.loads(response.read() or "null")

    def call(self, method, path, who="bot", **fields):
        return self.send(method, path, json.dumps(fields).encode() if fields else None,
                         "application/json", who)

    def attach(self, issue_path, name, content):
        form = (f'--part\r\nContent-Disposition: form-data; name="attachment"; filename="{name}"'
                f"\r\n\r\n{content}\r\n--part--\r\n")
        asset = self.send("POST", f"{issue_path}/assets", form.encode(),
                          "multipart/form-data; boundary=part")
        return asset["browser_download_url"]


@pytest.fixture(scope="module")
def gitea():
    if not PROGRAM.exists():
        pytest.skip(f"Gitea is not at {PROGRAM}: run contrib/install-packages --check, "
                    "or set CRASHMATCH_GITEA")
    with tempfile.TemporaryDirectory(prefix="crashmatch-gitea-") as folder, reserved_port() as port:
        server = Gitea(Path(folder), port)
        try:
            server.start()
            yield server
        finally:
            server.stop()
