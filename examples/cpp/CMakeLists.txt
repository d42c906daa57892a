# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_THE_TARBALL_IS_UNPACKED && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(FirelineExamples LANGUAGES CXX)

find_package(Fireline 0.1 REQUIRED)

foreach(example IN ITEMS check_file records_job)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE Fireline::fireline)
endforeach()
