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
target_link_libraries(test-terms PRIVATE flow PkgConfig::CMOCKA)
add_test(NAME terms COMMAND test-terms)
set_tests_properties(terms PROPERTIES TIMEOUT 300)

add_custom_target(tests)
add_dependencies(tests pteflow test-terms)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest -v test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT PTEFLOW=$<TARGET_FILE:pteflow> TIMEOUT 600)
  if(name MATCHES "^kernel")
    set_tests_properties(${name} PROPERTIES LABELS kernel TIMEOUT 1800 SKIP_REGULAR_EXPRESSION "skipped=")
  endif()
endforeach()
