# Every build can compile the fuzzers, for the linters. Only clang with PTEFLOW_SANITIZE links them.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
add_custom_target(fuzzers)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(PTEFLOW_SANITIZE AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    string(REPLACE fuzz_ "" reader ${name})
    file(GLOB inputs CONFIGURE_DEPENDS inputs/${reader}/*)
    add_test(NAME ${name} COMMAND ${name} -timeout=20 ${inputs})
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE external series)
  target_compile_definitions(${name} PRIVATE ROOT="${PROJECT_SOURCE_DIR}")
  add_dependencies(fuzzers ${name})
endforeach()

show_folder(fuzz_source PRIVATE analyzer/front)
target_sources(fuzz_source PRIVATE ${PROJECT_SOURCE_DIR}/analyzer/front/glossary.c
               ${PROJECT_SOURCE_DIR}/analyzer/front/interface.c)

# The fuzzer's input stands in for what the programs print.
target_link_options(fuzz_kbuild PRIVATE -Wl,--wrap=run_make)
target_link_options(fuzz_engines PRIVATE -Wl,--wrap=run_all,--wrap=tool_find,--wrap=cache_save)
