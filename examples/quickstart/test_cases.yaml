test_cases:
  - name: counts lines
    command: wc -l fruit.txt
    tags: [smoke]
    expected:
      return_code: 0
      output_contains: ["3 "]

  - name: refuses a missing file
    command: sort no-such-file
    expected:
      return_code: 2
      output_matches: "No such file"

  - name: sorts fruit
    command: sort -o sorted.txt fruit.txt
    outputs: [sorted.txt]
    expected:
      return_code: 0
      compare_files:
        - {actual: sorted.txt, baseline: baseline.txt}
