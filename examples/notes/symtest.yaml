defaults: {strict: true, hermetic: true}
txtar:
  commands:
    notes: [python3, "${root}/notes.py", "${server.url}"]
  fixtures: [hook, server]
  http: "${server.url}"
fixtures:
  hook:
    type: http-mock
    stubs: [{method: POST, path: /added}]
  server:
    type: service
    command: [python3, "${root}/notes.py", serve, "${port}", "${hook.url}/added"]
    ready: {http: /notes}
