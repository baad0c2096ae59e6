txtar:
  commands:
    symtest: {command: [symtest], must_pass: true}
    bfan: {command: [bfan], must_pass: true}
  timeout: 4m
