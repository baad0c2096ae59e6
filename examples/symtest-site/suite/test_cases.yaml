test_cases:
  - name: greeting
    fixtures: [db]
    steps:
      - {action: redis, args: [db, SET, case, hello], expected: {output_contains: [OK]}}
      - {action: redis, args: [db, GET, case], expected: {output_contains: [hello]}}
