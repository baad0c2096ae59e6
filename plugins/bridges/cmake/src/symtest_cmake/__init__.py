"""Makes each symtest test a CTest test.

1. When CMake configures, `Symtest.cmake` saves the arguments of each call in a request file.
2. When ctest starts, `symtest cmake --discover REQUEST` prints the tests as CMake code.
3. Each test is `symtest cmake --run REQUEST --source SPEC --test NAME`.
"""
