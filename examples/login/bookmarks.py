"""A bookmark service with SQLite storage, a log-in form and session cookies.

bookmarks.py init DATABASE USER:PASSWORD...
bookmarks.py serve DATABASE PORT
"""

import contextlib
import hashlib
import json
import secrets
import sqlite3
import sys
from datetime import UTC, datetime
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

FORM = """<form method="post" action="/login">
<input type="hidden" name="token" value="{token}">
<input name="user"> <input name="password" type="password">
</form>
"""


def hashed(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=1024, r=8, p=1)


def init(path, *accounts):
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("create table users (name primary key, salt, hash)")
        database.execute("create table bookmarks (id primary key, owner, url, created)")
        for account in accounts:
            name, _, password = account.partition(":")
            salt = secrets.token_bytes(16)
            row = name, salt, hashed(password, salt)
            database.execute("insert into users values (?, ?, ?)", row)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/login":
            self.server.tokens.add(token := secrets.token_hex(8))
            return self.reply(200, FORM.format(token=token), {"Content-Type": "text/html"})
        if not (user := self.server.sessions.get(self.session())):
            return self.answer(401, {"error": "log in first"})
        if self.path == "/me":
            return self.answer(200, {"user": user})
        query = "select id, owner, url, created from bookmarks where id = ? and owner = ?"
        wanted = self.path.removeprefix("/bookmarks/")
        if row := self.server.database.execute(query, (wanted, user)).fetchone():
            return self.answer(200, dict(row))
        return self.answer(404, {"error": "no such bookmark"})

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        if self.path == "/login":
            return self.log_in(dict(parse_qsl(body)))
        if not (user := self.server.sessions.get(self.session())):
            return self.answer(401, {"error": "log in first"})
        if self.path == "/logout":
            del self.server.sessions[self.session()]
            return self.reply(204, "", {"Set-Cookie": "session=; Path=/; Max-Age=0"})
        if self.path != "/bookmarks":
            return self.answer(404, {"error": "no such page"})
        row = secrets.token_hex(4), user, json.loads(body)["url"], datetime.now(UTC).isoformat()
        self.server.database.execute("insert into bookmarks values (?, ?, ?, ?)", row)
        return self.answer(201, {"id": row[0]}, {"Location": f"/bookmarks/{row[0]}"})

    def log_in(self, form):
        if form.get("token") not in self.server.tokens:
            return self.answer(403, {"error": "the form has expired"})
        self.server.tokens.remove(form["token"])
        query = "select * from users where name = ?"
        user = self.server.database.execute(query, [form.get("user")]).fetchone()
        given = user and hashed(form.get("password", ""), user["salt"])
        if not given or not secrets.compare_digest(given, user["hash"]):
            return self.answer(401, {"error": "wrong user or password"})
        self.server.sessions[session := secrets.token_hex(16)] = user["name"]
        cookie = f"session={session}; Path=/; HttpOnly; SameSite=Lax"
        return self.reply(303, "", {"Location": "/me", "Set-Cookie": cookie})

    def session(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
        return cookie and cookie.value

    def answer(self, status, value, headers=None):
        headers = {"Content-Type": "application/json", **(headers or {})}
        self.reply(status, json.dumps(value), headers)

    def reply(self, status, text, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())


def serve(path, port):
    server = HTTPServer(("127.0.0.1", int(port)), Handler)
    server.database = sqlite3.connect(path, isolation_level=None)
    server.database.row_factory = sqlite3.Row
    server.tokens, server.sessions = set(), {}
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


if __name__ == "__main__":
    {"init": init, "serve": serve}[sys.argv[1]](*sys.argv[2:])
