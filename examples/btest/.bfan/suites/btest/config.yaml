env:
  variables:
    PORT: 8741
    PATH: $PATH
