# Try `--var diffusivity=1.001` to see a numeric failure.
test_cases:
  - name: rod cools
    variables: {diffusivity: 1}
    command: python3 heat.py --diffusivity {diffusivity}
    outputs: [out/heat.h5, out/probe.csv, out/heat.log]
    expected:
      return_code: 0
      output_contains: finished
      compare_files:
        - actual: out/heat.h5
          baseline: baseline/heat.h5
          rtol: 1e-9
          ignore: [attrs/created]
        - actual: out/probe.csv
          baseline: baseline/probe.csv
          ignore: [wall_seconds]
          tolerances: {middle: {rtol: 1e-9}}
        - {actual: out/heat.log, baseline: baseline/heat.log, rtol: 1e-6}

  - name: an unstable step is refused
    command: python3 heat.py --diffusivity 10
    expected: {return_code: 3, output_matches: 'ratio 1\.60'}
