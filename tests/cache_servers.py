"""What serves binary caches on the loopback interface, and a key to sign them with."""

import contextlib
import http.client
import http.server
import json
import re
import subprocess
import threading
from pathlib import Path

from debian_archive import unpack


@contextlib.contextmanager
def registry(folder):
    """A real docker-registry. Gives its port."""
    unpack("docker-registry", ["docker-registry"], folder)
    settings = {
        "version": "0.1",
        "log": {"accesslog": {"disabled": True}},
        "storage": {"filesystem": {"rootdirectory": str(folder / "data")}},
        "http": {"addr": "127.0.0.1:0", "secret": "test", "relativeurls": True},
    }
    (folder / "config.yml").write_text(json.dumps(settings))
    command = [folder / "usr/bin/docker-registry", "serve", folder / "config.yml"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"listening on 127.0.0.1:(\d+)", line) for line in server.stderr)
            port = int(next(filter(None, found))[1])
            threading.Thread(target=server.stderr.read, daemon=True).start()
            yield port
        finally:
            server.kill()


class Front(http.server.ThreadingHTTPServer):
    """Serves a folder, or stands before the registry at a port.

    Each of `rules` is a function of the request that says whether it has answered it.
    """

    request_queue_size = 64

    def __init__(self, behind, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.behind = behind
        self.address = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.address}"
        self.rules = []
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()

    def handle_error(self, *args):
        pass  # weft hangs up on what it refuses

    def spoil(self, pattern, action, times):
        """Calls `action` for the first requests whose "METHOD PATH" matches."""
        left = [None] * times

        def rule(request):
            if not left or not re.search(pattern, f"{request.command} {request.path}"):
                return False
            left.pop()
            action(request)
            return True

        self.rules.append(rule)
        return left


class Request(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append((self.command, self.path, self.headers.get("Authorization")))
        if not any(rule(self) for rule in self.server.rules):
            self.reply(*self.true_answer())

    do_GET = do_HEAD = do_POST = do_PUT = serve

    def true_answer(self):
        behind = self.server.behind
        if isinstance(behind, Path):
            file = behind / self.path.lstrip("/")
            return (200, file.read_bytes(), {}) if file.is_file() else (404, b"none", {})
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", behind)) as connection:
            connection.request(self.command, self.path, self.body, dict(self.headers))
            answer = connection.getresponse()
            kept = {
                name: text
                for name in ("Location", "Content-Type")
                if (text := answer.getheader(name))
            }
            return answer.status, answer.read(), kept

    def reply(self, status, body=b"", headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextlib.contextmanager
def keyring(home, owner="Test <test@localhost>"):
    """A GnuPG home with one key, of a kind that is quick to make. Gives a way to run gpg in it."""
    home.mkdir(mode=0o700, exist_ok=True)

    def gpg(*words, text=""):
        command = ["gpg", "--homedir", home, "--batch", "--quiet", "--passphrase", "", *words]
        return subprocess.run(
            command, input=text, capture_output=True, text=True, check=True
        ).stdout

    try:
        gpg("--quick-generate-key", owner, "ed25519", "sign", "0")
        yield gpg
    finally:
        stop_agent(home)


def stop_agent(home):
    subprocess.run(["gpgconf", "--homedir", home, "--kill", "gpg-agent"], check=True)
