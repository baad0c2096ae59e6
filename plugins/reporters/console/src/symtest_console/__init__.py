"""The console reporter of symtest: live on a terminal, plain lines in a pipe."""
