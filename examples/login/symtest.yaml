defaults:
  strict: true
  hermetic: true
  cookies: true
txtar:
  fixtures: [server]
  http: "${server.url}"
# One database and one server for the run. Each test still has its own cookies.
fixtures:
  data:
    type: command
    scope: run
    command: [python3, "${root}/bookmarks.py", init, app.db, "owner:first", "guest:second"]
  server:
    type: service
    scope: run
    command: [python3, "${root}/bookmarks.py", serve, "${data.folder}/app.db", "${port}"]
    ready: {http: /login}
