# The native module of the Python package, in python/ of the build's folder. The environments that
# it needs are made only for `./dev package`, so they are named here and not searched for.
cmake_path(GET CMAKE_PREFIX_PATH PARENT_PATH envs)
set(package_env ${envs}/package)
set(nanobind ${package_env}/lib/python3.12/site-packages/nanobind)
file(GLOB module_sources CONFIGURE_DEPENDS native/*.cc)

function(add_python_module target suffix headers)
  add_library(${target} MODULE EXCLUDE_FROM_ALL ${module_sources} nanobind.cc)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX ${suffix}
                                             CXX_VISIBILITY_PRESET hidden UNITY_BUILD_BATCH_SIZE 0)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${headers} ${nanobind}/include
                             ${nanobind}/src ${nanobind}/ext/robin_map/include)
  target_compile_definitions(${target} PRIVATE FIRELINE_VERSION="${PROJECT_VERSION}"
                                               NB_DOMAIN=fireline ${ARGN})
  target_compile_options(${target} PRIVATE -O1 -fno-strict-aliasing)
  target_link_libraries(${target} PRIVATE fireline_library fireline_dependencies)
endfunction()

set_source_files_properties(nanobind.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_python_module(fireline_python .abi3.so ${package_env}/include/python3.12
                  Py_LIMITED_API=0x030C0000)
add_python_module(fireline_python311 .cpython-311-${CMAKE_SYSTEM_PROCESSOR}-linux-gnu.so
                  ${envs}/python311/include/python3.11)
set_target_properties(fireline_python311 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
