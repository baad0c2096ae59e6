fixtures: [db]
steps:
  - count:
      - redis: db INCRBY visits 3
      - diff: result/transcript.count reference/transcript.count
