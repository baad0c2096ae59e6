# symtest run --var "cflags=-O3 -ffast-math" --against cflags=-O0
fixtures:
  build:
    type: command
    scope: run
    command: [sh, -c, 'cc ${cflags} "$0" -o decay', "${root}/decay.c"]
