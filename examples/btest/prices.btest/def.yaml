tags: smoke
steps:
  - total:
      - shell: awk '{ print $1, $2 * 1.2 }' prices.txt
      - diff: result/transcript.total reference/transcript.total | sort | pennies
  - missing:
      - exitCode: 2
      - run: sort no-such-file
