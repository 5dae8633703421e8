cmake_minimum_required(VERSION 3.20)
project(pteflow VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELWITHDEBINFO "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wconversion -Werror)
add_compile_definitions(_GNU_SOURCE)
include(GNUInstallDirs)

find_package(PkgConfig REQUIRED)
pkg_check_modules(COMMON REQUIRED IMPORTED_TARGET glib-2.0>=2.74 jansson libpcre2-8 libxxhash)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
find_library(BDD_LIBRARY bdd REQUIRED)
find_library(SAT_LIBRARY picosat REQUIRED)

# libclang before 19 has no operator kinds and no true spelling locations.
file(GLOB llvm_roots /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
find_path(CLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_roots} PATH_SUFFIXES include REQUIRED)
find_library(CLANG_LIBRARY clang HINTS ${CLANG_INCLUDE_DIR}/../lib REQUIRED)

# Lets the target include "FOLDER/x.h". No source folder is on an include path, only these links.
function(show_folder target scope folder)
  cmake_path(GET folder FILENAME name)
  set(view ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${view}/${name} SYMBOLIC)
  target_include_directories(${target} ${scope} ${view})
endfunction()

# One library per folder. It sees the headers of those that it names, and of those that they see.
function(stage name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.[ch])
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  show_folder(${name} PUBLIC ${folder})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
stage(base analyzer/base PkgConfig::COMMON)
stage(ir analyzer/ir base)
stage(kbuild analyzer/kbuild base)
show_folder(kbuild PRIVATE analyzer/tracer)
cmake_path(GET CLANG_INCLUDE_DIR PARENT_PATH llvm_root)
target_compile_definitions(kbuild PRIVATE
  COMPILER_HEADERS="/usr/include:/usr/lib/clang:${llvm_root}/lib/clang")

add_library(pteflow-trace MODULE analyzer/tracer/tracer.c)
show_folder(pteflow-trace PRIVATE analyzer/tracer)
set_target_properties(pteflow-trace PROPERTIES PREFIX "")
target_link_libraries(pteflow-trace PRIVATE ${CMAKE_DL_LIBS})

file(GLOB front_sources CONFIGURE_DEPENDS analyzer/front/*.c)
add_executable(pteflow-parse ${front_sources})
show_folder(pteflow-parse PRIVATE analyzer/front)
target_include_directories(pteflow-parse SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
target_link_libraries(pteflow-parse PRIVATE ir ${CLANG_LIBRARY})
set_target_properties(pteflow-parse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
stage(load analyzer/load ir kbuild)
stage(bits analyzer/bits ir ${BDD_LIBRARY} m)
stage(program analyzer/program ir)
stage(eval analyzer/eval bits program)
stage(results analyzer/results base)
stage(model analyzer/model ir kbuild results PkgConfig::YAML)
stage(bind analyzer/bind model load eval)
stage(explain analyzer/explain bind)
stage(solve analyzer/solve explain)
stage(external analyzer/external model load)
stage(config analyzer/config base ${SAT_LIBRARY})
stage(series analyzer/series load results config)
stage(reports reports model)
target_compile_definitions(reports PRIVATE VERSION="${PROJECT_VERSION}")
include(reports/assets.cmake)

set(worker_dir ${CMAKE_INSTALL_LIBEXECDIR}/pteflow)
set(rules_dir ${CMAKE_INSTALL_DATADIR}/pteflow/rules)
set(cocci_dir ${CMAKE_INSTALL_DATADIR}/pteflow/cocci)
file(RELATIVE_PATH up_to_prefix /${CMAKE_INSTALL_BINDIR} /)
find_package(Threads REQUIRED)
file(GLOB cli_sources CONFIGURE_DEPENDS analyzer/cli/*.c)
add_executable(pteflow ${cli_sources})
show_folder(pteflow PRIVATE analyzer/cli)
target_link_libraries(pteflow PRIVATE solve reports external series Threads::Threads)
target_compile_definitions(pteflow PRIVATE
  VERSION="${PROJECT_VERSION}"
  INSTALLED_WORKER="${up_to_prefix}/${worker_dir}/pteflow-parse"
  INSTALLED_TRACER="${up_to_prefix}/${worker_dir}/pteflow-trace.so"
  INSTALLED_COCCI="${up_to_prefix}/${cocci_dir}"
  INSTALLED_RULES="${up_to_prefix}/${rules_dir}")
add_dependencies(pteflow pteflow-parse pteflow-trace)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rules ${PROJECT_BINARY_DIR}/pteflow-rules SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cocci ${PROJECT_BINARY_DIR}/pteflow-cocci SYMBOLIC)

include(packaging/install.cmake)

enable_testing()
add_subdirectory(testcases EXCLUDE_FROM_ALL)
