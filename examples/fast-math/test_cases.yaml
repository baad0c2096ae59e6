test_cases:
  - name: decay
    fixtures: [build]
    command: ${build.folder}/decay
    expected:
      return_code: 0
      compare_files:
        - {actual: "@stdout", baseline: decay.csv, rtol: 1e-6, atol: 0}
