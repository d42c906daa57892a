# The messages of Spark Connect. Generated code has a target of its own, which keeps it out of the
# unity groups and away from clang-tidy.
find_package(Protobuf CONFIG REQUIRED)
find_package(gRPC CONFIG REQUIRED)

set(wire_proto ${PROJECT_SOURCE_DIR}/src/engines/spark/connect/spark_connect.proto)
set(wire_folder ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${wire_folder})
add_custom_command(
  OUTPUT ${wire_folder}/spark_connect.pb.cc ${wire_folder}/spark_connect.pb.h
  COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR}/src/engines/spark/connect
          --cpp_out=${wire_folder} ${wire_proto}
  DEPENDS ${wire_proto}
  VERBATIM)

add_library(fireline_spark_wire STATIC ${wire_folder}/spark_connect.pb.cc)
set_target_properties(fireline_spark_wire PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(fireline_spark_wire PRIVATE -O1 -w)
target_include_directories(fireline_spark_wire SYSTEM PUBLIC ${wire_folder})
target_link_libraries(fireline_spark_wire PUBLIC protobuf::libprotobuf)
