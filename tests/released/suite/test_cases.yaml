test_cases:
  - name: good
    tags: [smoke]
    description: It passes.
    command: echo hello
    expected: {return_code: 0, output_contains: [hello]}
  - name: known bug
    expected_failure: true
    xfail_reason: not mended yet
    command: "false"
    expected: {return_code: 0}
  - name: numbers
    command: cp heat-new.csv heat.csv
    expected:
      compare_files: [{actual: heat.csv, baseline: heat-want.csv, rtol: 0.001}]
  - name: tree
    command: "true"
    expected:
      compare_files: [{actual: tree/new, baseline: tree/want}]
  # Each step notes in `log` that it ran. The last one fails until the file `mended` exists.
  - name: chain
    env: {WORD: pear}
    steps:
      - command: sh
        args: [-c, "echo first >>log; echo made $WORD; exit 3"]
        timeout: 30
        expected: {return_code: 3, output_contains: [made pear], output_matches: "made p.ar"}
      - command: sh
        args: [-c, "echo second >>log; echo $WORD >word.txt; echo wrote it >&2"]
        outputs: [word.txt]
        retry_count: 1
        expected:
          compare_files: [{actual: word.txt, baseline: word-want.txt, filters: [trim]}]
      - command: sh
        args: [-c, "echo third >>log; test -f mended"]
        expected: {return_code: 0}
    expected: {output_contains: [made pear, wrote it]}
