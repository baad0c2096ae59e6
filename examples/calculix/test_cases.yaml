# CalculiX's own examples, as Debian's calculix-ccx-test installs them. Run ./fetch-decks first.
test_cases:
  - name: deck
    each: decks/*.inp
    isolate: true
    inputs: ["{path}"]
    env: {OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1"}
    command: ccx {stem}
    expected:
      compare_files:
        - {actual: "{stem}.dat", baseline: "decks/{stem}.dat.ref", type: text,
           scale_tol: 1e-3, atol: 1e-8, filters: [drop time]}
