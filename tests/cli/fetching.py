"""Archives, git repositories, loopback servers and a way to run weft-source."""

import hashlib
import http.server
import io
import json
import ssl
import subprocess
import tarfile
import threading
from pathlib import Path

# For a recipe that installs its whole source.
INSTALL = 'def install(self, spec, prefix):\n    install_tree(".", prefix.src)'


def tar(entries, compression="gz"):
    """An archive of {name: text}, or {name: the fields of a TarInfo}."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in entries.items():
            fields = dict(content) if isinstance(content, dict) else {"text": content}
            data = fields.pop("text", "").encode()
            entry = tarfile.TarInfo(name)
            for field, value in {"size": len(data), **fields}.items():
                setattr(entry, field, value)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def installed(weft, spec):
    return Path(weft("location", "-i", spec).stdout.strip())


class Origin:
    def __init__(self, top):
        self.top = top
        top.mkdir()
        self.git("init", "-b", "main")
        self.first = self.commit("first")

    def git(self, *args):
        settings = ["user.name=test", "user.email=test@localhost", "protocol.file.allow=always"]
        command = ["git", *(word for each in settings for word in ("-c", each)), *args]
        return subprocess.check_output(command, cwd=self.top, text=True).strip()

    def commit(self, text):
        (self.top / "file").write_text(text)
        self.git("add", ".")
        self.git("commit", "-m", text)
        return self.git("rev-parse", "HEAD")


def self_signed(folder, address="127.0.0.1"):
    """A server's TLS context, and the file of its certificate."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test"]
    request += ["-addext", f"subjectAltName=IP:{address}"]
    subprocess.run([*request, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls, certificate


class Server(http.server.ThreadingHTTPServer):
    """`answers[path]` is bytes, a status, a URL to redirect to, a function of the request, or a
    list of those to give in turn."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.answers = {}
        self.asked = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.answers.get(self.path, 404)
        if isinstance(answer, list):
            answer = answer.pop(0)
        if callable(answer):
            answer(self)
        elif isinstance(answer, int):
            self.send_error(answer)
        elif isinstance(answer, str):
            self.reply(302, b"moved", Location=answer)
        else:
            self.reply(200, answer)

    def reply(self, status, body, length=None, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class SourceProgram:
    """Fetches one source, app-1.0, into `stage`. It knows nothing of this machine's apt."""

    def __init__(self, weft, folder):
        self.program = weft.binary.parents[1] / "libexec/weft/weft-source"
        self.cache, self.stage, self.apt = folder / "cache", folder / "stage/src", folder / "apt"
        (self.apt / "apt.conf.d").mkdir(parents=True)
        (self.apt / "main.conf").write_text(f'Dir::Etc "{self.apt}"; Dir::State "{self.apt}";\n')
        self.env = {"PATH": weft.env["PATH"], "APT_CONFIG": str(self.apt / "main.conf")}

    def start(self, checksum, *urls, mirrors=(), offline=False, job=(), **fields):
        source = {"name": "app-1.0", "package": "app", "checksum": checksum, "urls": urls}
        document = {
            "version": 1,
            "sources": [{**source, "destination": self.stage, **fields}],
            "places": {"cache": self.cache, "mirrors": mirrors, "offline": offline},
            **dict(job),
        }
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        child = subprocess.Popen([self.program], env=self.env, text=True, **pipes)
        with child.stdin:
            json.dump(document, child.stdin, default=str)
        return child

    def __call__(self, *args, **options):
        """The last event of each kind."""
        with self.start(*args, **options) as child:
            events = {event["event"]: event for event in map(json.loads, child.stdout)}
        assert child.returncode == ("failure" in events)
        return events

    def staged(self):
        files = (path for path in self.stage.rglob("*") if path.is_file())
        return {str(path.relative_to(self.stage)): path.read_text() for path in files}

    def cached(self):
        return [path for path in self.cache.glob("*/**/*") if path.is_file()]
