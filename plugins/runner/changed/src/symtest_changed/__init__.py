"""`--changed`: observes what each test reads, and leaves out those whose inputs are the same."""
