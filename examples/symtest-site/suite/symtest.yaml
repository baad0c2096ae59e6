defaults: {strict: true, hermetic: true}
requires: [symtest-site>=1]
fixtures:
  db: {type: redis, scope: run}
