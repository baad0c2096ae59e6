"""What symtest remembers between runs: last verdicts, step progress and run times."""
