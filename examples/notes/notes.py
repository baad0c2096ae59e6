"""A note service with SQLite storage and an outgoing webhook, and its command-line client.

notes.py serve PORT [WEBHOOK]
notes.py URL add TEXT | list
"""

import contextlib
import json
import sqlite3
import sys
import time
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit


def call(method, url, body=None):
    parts = urlsplit(url)
    with contextlib.closing(HTTPConnection(parts.netloc, timeout=5)) as connection:
        connection.request(method, parts.path, body and json.dumps(body))
        response = connection.getresponse()
        return response.status, response.read().decode()


def serve(port, webhook=None):
    database = sqlite3.connect("notes.db", isolation_level=None)
    database.execute("create table if not exists notes (id integer primary key, text)")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            rows = database.execute("select id, text from notes")
            self.reply(200, [{"id": number, "text": text} for number, text in rows])

        def do_POST(self):
            text = json.loads(self.rfile.read(int(self.headers["Content-Length"]))).get("text")
            if not text:
                return self.reply(422, {"error": "a note needs text"})
            row = database.execute("insert into notes (text) values (?)", [text])
            note = {"id": row.lastrowid, "text": text}
            announced = bool(webhook) and call("POST", webhook, note)[0] == 200
            return self.reply(201, note | {"announced": announced})

        def reply(self, status, value):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(value).encode())

    server = HTTPServer(("127.0.0.1", int(port)), Handler)
    print(f"listening on port {port}", flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()


def client(url, command, text=""):
    if command == "list":
        for note in json.loads(call("GET", f"{url}/notes")[1]):
            print(f"{note['id']}. {note['text']}")
        print(f"as of {time.strftime('%Y-%m-%d %H:%M:%S')}")
        return 0
    status, body = call("POST", f"{url}/notes", {"text": text})
    print(body)
    return 0 if status == 201 else 4


if __name__ == "__main__":
    sys.exit(serve(*sys.argv[2:]) if sys.argv[1] == "serve" else client(*sys.argv[1:]))
