"""A second port for Trino, with TLS, a password file and signed tokens, all made for one run."""

import base64
import hashlib
import hmac
import json
import secrets
import subprocess

from tools.servers.installed import SERVICES
from tools.servers.process import free_ports


class TrinoSecurity:
    user = "alice"
    password = "p@ss:w/rd %41#?"

    def __init__(self, folder):
        self.folder = folder
        (self.port,) = free_ports(1)
        self.address = f"127.0.0.1:{self.port}"
        self.certificate = folder / "certificate.pem"
        self.keystore = folder / "keystore.pem"
        self.signing_key = secrets.token_bytes(32)
        self.settings = {
            "http-server.authentication.allow-insecure-over-http": "true",
            "http-server.authentication.jwt.key-file": self.write_signing_key(),
            "http-server.authentication.type": "PASSWORD,JWT",
            "http-server.https.enabled": "true",
            "http-server.https.keystore.path": self.write_keystore(),
            "http-server.https.port": self.port,
            "internal-communication.shared-secret": secrets.token_hex(32),
            "password-authenticator.config-files": self.write_authenticator(),
        }

    def token(self, user):
        """A JSON Web Token that the server takes as proof of the user."""
        parts = [json.dumps(part).encode() for part in ({"alg": "HS256"}, {"sub": user})]
        signed = b".".join(map(url_base64, parts))
        return (
            signed + b"." + url_base64(hmac.digest(self.signing_key, signed, "sha256"))
        ).decode()

    def write_signing_key(self):
        path = self.folder / "signing.key"
        path.write_bytes(base64.b64encode(self.signing_key))
        return path

    def write_keystore(self):
        key = self.folder / "key.pem"
        request = "req -x509 -newkey rsa:2048 -noenc -days 2 -subj /CN=fireline-test"
        names = ["-addext", "subjectAltName=IP:127.0.0.1"]
        files = ["-keyout", key, "-out", self.certificate]
        openssl = SERVICES / "bin/openssl"
        subprocess.run([openssl, *request.split(), *names, *files], capture_output=True, check=True)
        self.keystore.write_text(key.read_text() + self.certificate.read_text())
        return self.keystore

    def write_authenticator(self):
        salt = secrets.token_bytes(16)
        digest = hashlib.pbkdf2_hmac("sha1", self.password.encode(), salt, 1000)
        passwords = self.folder / "passwords"
        passwords.write_text(f"{self.user}:1000:{salt.hex()}:{digest.hex()}\n")
        path = self.folder / "authenticator.properties"
        path.write_text(f"password-authenticator.name=file\nfile.password-file={passwords}\n")
        return path


def url_base64(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")
