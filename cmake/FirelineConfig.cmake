# What `find_package(Fireline)` reads. It gives the target Fireline::fireline.
if(TARGET Fireline::fireline)
  return()
endif()
get_filename_component(_fireline "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Fireline::fireline SHARED IMPORTED)
set_target_properties(
  Fireline::fireline
  PROPERTIES IMPORTED_LOCATION "${_fireline}/lib/libfireline.so"
             INTERFACE_INCLUDE_DIRECTORIES "${_fireline}/include"
             INTERFACE_COMPILE_FEATURES cxx_std_23
             INTERFACE_LINK_OPTIONS "LINKER:-rpath-link,${_fireline}/lib")
# The tarball's C++ runtime, which may be newer than the compiler's.
foreach(_runtime IN ITEMS libstdc++.so.6 libgcc_s.so.1)
  if(EXISTS "${_fireline}/lib/${_runtime}")
    target_link_libraries(Fireline::fireline INTERFACE "${_fireline}/lib/${_runtime}")
  endif()
endforeach()
