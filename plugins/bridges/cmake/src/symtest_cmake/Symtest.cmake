# Printed by `symtest cmake`. It makes each symtest test a CTest test.
#
#   symtest_discover_tests(PATH...
#     [WORKING_DIRECTORY DIR]      symtest's workspace; the current source folder by default
#     [TEST_PREFIX TEXT]           goes before each test's name
#     [EXTRA_ARGS ARG...]          options of `symtest run`, such as --var NAME=VALUE
#     [PROPERTIES NAME VALUE...])  further properties of each test
#
# Any argument may hold generator expressions. SYMTEST_EXECUTABLE is the symtest to use.
# Tests are found each time that ctest starts.

# An older ctest exits 0 although it could not read its list of tests.
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "symtest_discover_tests needs CMake 3.19 or newer")
endif()

cmake_policy(PUSH)
cmake_policy(VERSION 3.19...3.25)

find_program(SYMTEST_EXECUTABLE symtest DOC "The symtest command")

function(symtest_discover_tests)
  if(ARGC EQUAL 0)
    message(FATAL_ERROR "symtest_discover_tests needs a PATH")
  endif()
  if(NOT SYMTEST_EXECUTABLE)
    message(FATAL_ERROR "symtest was not found; put it on the PATH, or set SYMTEST_EXECUTABLE")
  endif()

  # A CMake list cannot hold every text, so a control character divides the arguments.
  string(ASCII 31 divider)
  set(request "1${divider}${CMAKE_CURRENT_SOURCE_DIR}${divider}${CMAKE_CURRENT_BINARY_DIR}")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    string(APPEND request "${divider}${ARGV${index}}")
  endforeach()

  get_property(calls DIRECTORY PROPERTY SYMTEST_CALLS)
  if(NOT calls)
    set(calls 0)
  endif()
  math(EXPR calls "${calls} + 1")
  set_property(DIRECTORY PROPERTY SYMTEST_CALLS ${calls})

  # A configuration that has been dropped must not leave its request behind.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/symtest-${calls}")
  file(REMOVE_RECURSE "${folder}")

  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(is_multi_config)
    file(GENERATE OUTPUT "${folder}/config-$<LOWER_CASE:$<CONFIG>>/request" CONTENT "${request}")
  else()
    file(GENERATE OUTPUT "${folder}/request" CONTENT "${request}")
  endif()
  file(WRITE "${folder}/program" "${SYMTEST_EXECUTABLE}")

  # Trouble stops ctest. A failing test in its place would be left out by -R or -L.
  file(WRITE "${folder}/discover.cmake" [[
set(_symtest_request "${CMAKE_CURRENT_LIST_DIR}/request")
if(NOT EXISTS "${_symtest_request}")
  string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" _symtest_config)
  set(_symtest_request "${CMAKE_CURRENT_LIST_DIR}/config-${_symtest_config}/request")
endif()
if(NOT EXISTS "${_symtest_request}")
  message(FATAL_ERROR "symtest's tests need one of this build's configurations: ctest -C CONFIG")
endif()

file(READ "${CMAKE_CURRENT_LIST_DIR}/program" _symtest_program)
execute_process(
  COMMAND "${_symtest_program}" cmake --discover "${_symtest_request}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/../.."
  RESULT_VARIABLE _symtest_result
  OUTPUT_VARIABLE _symtest_tests
  ENCODING UTF-8)
if(NOT _symtest_result EQUAL 0 OR NOT _symtest_tests MATCHES "# End of symtest's tests")
  message(FATAL_ERROR "${_symtest_program} could not list its tests (result: ${_symtest_result})")
endif()
cmake_language(EVAL CODE "${_symtest_tests}")
]])
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${folder}/discover.cmake")
endfunction()

cmake_policy(POP)
