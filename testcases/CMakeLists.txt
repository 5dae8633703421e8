# cmake --build build --target tests && ctest --test-dir build -LE kernel
set(Python3_ROOT_DIR /usr CACHE PATH "The tests use modules that Debian packages")
find_package(Python3 3.11 COMPONENTS Interpreter)
pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT Python3_FOUND OR NOT CMOCKA_FOUND)
  # pteflow itself still builds.
  add_custom_target(tests
    COMMAND ${CMAKE_COMMAND} -E echo "The tests need Python 3.11 and cmocka."
    COMMAND ${CMAKE_COMMAND} -E false)
  return()
endif()

add_executable(test-terms test_terms.c)
target_link_libraries(test-terms PRIVATE eval PkgConfig::CMOCKA)
add_test(NAME terms COMMAND test-terms)
set_tests_properties(terms PROPERTIES TIMEOUT 300)
add_executable(test-config test_config.c)
target_link_libraries(test-config PRIVATE config PkgConfig::CMOCKA)
add_test(NAME config COMMAND test-config)

option(PTEFLOW_SANITIZE "Build with AddressSanitizer and UBSan; with clang, the fuzzers too" OFF)
add_subdirectory(fuzz)
add_library(interning OBJECT interning.c)
if(PTEFLOW_SANITIZE)
  add_dependencies(base interning)
  target_link_libraries(base INTERFACE $<TARGET_OBJECTS:interning> -Wl,--wrap=g_intern_string)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
                 $<$<C_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  foreach(folder .. . fuzz)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    # It is loaded into make and the compilers, which have no sanitizer.
    list(REMOVE_ITEM targets pteflow-trace)
    foreach(target ${targets})
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${sanitizers})
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS ${sanitizers})
    endforeach()
  endforeach()
endif()

add_custom_target(tests)
add_dependencies(tests pteflow test-terms test-config fuzzers)

# The tests on a real kernel take turns, in one tree and cache for each version. The first unpacks it.
set(kernel_home ${CMAKE_CURRENT_BINARY_DIR}/real-kernel)
foreach(step SETUP CLEANUP)
  string(TOLOWER kernel_${step} name)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E rm -rf ${kernel_home})
  set_tests_properties(${name} PROPERTIES LABELS kernel FIXTURES_${step} kernel)
endforeach()

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PTEFLOW=$<TARGET_FILE:pteflow> TIMEOUT 600)
  if(name MATCHES "^kernel")
    set_tests_properties(${name} PROPERTIES LABELS kernel TIMEOUT 1800
                         FIXTURES_REQUIRED kernel RESOURCE_LOCK kernel)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT PTEFLOW_KERNEL_HOME=${kernel_home})
  endif()
endforeach()
