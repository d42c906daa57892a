# Clang, for its sanitizers and libFuzzer, with the C++ library and the packages that GCC builds with.
set(prefix $ENV{FIRELINE_PREFIX})
file(GLOB gcc LIST_DIRECTORIES true ${prefix}/lib/gcc/*/*.*.*)
cmake_path(GET gcc PARENT_PATH triple)
cmake_path(GET triple FILENAME triple)

set(CMAKE_CXX_COMPILER ${prefix}/../tools/bin/clang++-22)
set(CMAKE_CXX_COMPILER_TARGET ${triple})
set(CMAKE_CXX_FLAGS_INIT
    "--sysroot=${prefix}/${triple}/sysroot --gcc-install-dir=${gcc} -isystem ${prefix}/include")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${prefix}/lib -Wl,-rpath,${prefix}/lib")
endforeach()
