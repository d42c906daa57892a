cmake_minimum_required(VERSION 3.29)
project(Fireline VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/dependencies.cmake)
include(cmake/spark_connect.cmake)
include(cmake/embedded_files.cmake)
include(cmake/load_order.cmake)

# No fused multiply-add, so that doubles come out the same on every processor.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fopenmp-simd -fno-semantic-interposition)
if(FIRELINE_SANITIZERS)
  # Its checks keep the loops that are marked `omp simd` from being vectorised.
  add_compile_options(-fsanitize=${FIRELINE_SANITIZERS} -fno-sanitize-recover=all -Wno-pass-failed)
  add_link_options(-fsanitize=${FIRELINE_SANITIZERS})
else()
  # A sanitizer's own functions are in the program, so with one a library must leave them undefined.
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,--no-undefined")
endif()

# Compiles each folder's files as one unit, which parses the heavy headers once per folder.
function(group_sources_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cc)
set(test_sources ${library_sources})
set(cli_sources ${library_sources})
list(FILTER test_sources INCLUDE REGEX "_test\\.cc$|^src/testing/")
list(FILTER cli_sources INCLUDE REGEX "^src/cli/")
list(REMOVE_ITEM library_sources ${test_sources} ${cli_sources})
set(spark_sources ${library_sources})
list(FILTER spark_sources INCLUDE REGEX "^src/engines/spark/connect/")
set(protobuf_sources ${library_sources})
list(FILTER protobuf_sources INCLUDE REGEX "^src/formats/protobuf/")
list(REMOVE_ITEM library_sources ${spark_sources} ${protobuf_sources})

add_library(fireline_protobuf OBJECT ${protobuf_sources})
target_include_directories(fireline_protobuf PRIVATE include src ${PROJECT_BINARY_DIR}/embedded)
target_link_libraries(fireline_protobuf PRIVATE fireline_dependencies protobuf::libprotobuf
                                                absl::log_globals)
group_sources_by_folder(fireline_protobuf)

# Shared, so that the program, Python's modules and users' programs need one copy between them.
add_library(fireline_library SHARED ${library_sources})
add_library(Fireline::fireline ALIAS fireline_library)
set_target_properties(fireline_library PROPERTIES OUTPUT_NAME fireline)
target_include_directories(
  fireline_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src ${PROJECT_BINARY_DIR}/embedded)
target_link_options(fireline_library PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(fireline_library PRIVATE fireline_dependencies fireline_protobuf)
group_sources_by_folder(fireline_library)
# Highway includes it once for each instruction set.
set_source_files_properties(src/engines/local/simd/byte_counts.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Loaded on demand by src/engines/connect.cc.
add_library(fireline_spark MODULE ${spark_sources})
target_include_directories(fireline_spark PRIVATE include src)
target_link_libraries(fireline_spark PRIVATE fireline_library fireline_dependencies
                                             fireline_spark_wire gRPC::grpc++ absl::log_globals)
# The packaged Abseil lacks what its headers call without this, or under the thread sanitizer.
target_compile_definitions(fireline_spark PRIVATE NDEBUG)
if(FIRELINE_SANITIZERS STREQUAL thread)
  target_compile_options(fireline_spark PRIVATE -fno-sanitize=thread)
endif()
group_sources_by_folder(fireline_spark)

add_executable(fireline ${cli_sources})
target_include_directories(fireline PRIVATE src ${PROJECT_BINARY_DIR}/embedded)
target_compile_definitions(fireline PRIVATE FIRELINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(fireline PRIVATE fireline_library fireline_dependencies CLI11::CLI11
                                       indicators::indicators)
load_busiest_libraries_first(fireline)
group_sources_by_folder(fireline)
add_dependencies(fireline fireline_spark)
file(CREATE_LINK fireline ${PROJECT_BINARY_DIR}/scq SYMBOLIC)

add_executable(decode_only EXCLUDE_FROM_ALL bench/rivals/decode_only.cc)
target_link_libraries(decode_only PRIVATE fireline_dependencies)

# It sees only the public headers, as a user's program does.
add_executable(records_job EXCLUDE_FROM_ALL examples/cpp/records_job.cc)
target_link_libraries(records_job PRIVATE Fireline::fireline)

add_executable(fireline_tests EXCLUDE_FROM_ALL ${test_sources})
target_include_directories(fireline_tests PRIVATE src)
target_compile_options(fireline_tests PRIVATE -O0)
target_link_libraries(fireline_tests PRIVATE fireline_library fireline_dependencies
                                             GTest::gmock GTest::gtest_main rapidcheck)
# RapidCheck's templates use std::aligned_storage, which C++23 deprecates.
target_compile_options(fireline_tests PRIVATE -Wno-deprecated-declarations)
group_sources_by_folder(fireline_tests)

include(cmake/fuzzers.cmake)
add_subdirectory(python)
include(cmake/install.cmake)
