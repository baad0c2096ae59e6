tags: server, smoke
steps:
  - start:
      - background: 1 python3 -u -m http.server --bind 127.0.0.1 ${PORT}
      - ready: port ${PORT}
  - fetch:
      - http: get 127.0.0.1:${PORT}/menu.txt
      - diff: result/transcript.fetch reference/transcript.fetch
  - stop:
      - kill: 1
      - diff: result/transcript.background reference/requests | timestamps | keep GET
