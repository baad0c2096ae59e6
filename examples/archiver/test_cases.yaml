# The input is its own baseline: what one archiver packs, another must unpack unchanged.
test_cases:
  - name: tar unpacks what Python packs
    steps:
      - {command: rm -rf out, expected: {return_code: 0}}
      - {command: mkdir out, expected: {return_code: 0}}
      - {command: python3 -m tarfile --create out/tree.tar.gz tree, expected: {return_code: 0}}
      - command: tar -xzf out/tree.tar.gz -C out
        expected:
          return_code: 0
          compare_files:
            - {actual: out/tree, baseline: tree}
