# Nearly half of a small check's time goes to the loader, which looks for each of 46,000 symbols in
# some 150 libraries, in the order in which it meets them. Those that define the most symbols
# (`LD_DEBUG=bindings` counts them) come late, as dependencies of Arrow, unless the program names them.
set(early_libraries
    protobuf orc aws-cpp-sdk-core arrow aws-cpp-sdk-s3 google_cloud_cpp_storage crypto parquet
    aws-c-common xml2 thrift opentelemetry_proto icuuc aws-crt-cpp google_cloud_cpp_rest_internal
    google_cloud_cpp_common krb5 azure-storage-blobs aws-c-io opentelemetry_metrics)

function(load_busiest_libraries_first program)
  set(files)
  foreach(name IN LISTS early_libraries)
    file(GLOB versions ${CMAKE_PREFIX_PATH}/lib/lib${name}.so*)
    list(POP_FRONT versions file)
    list(APPEND files ${file})
  endforeach()
  target_link_libraries(${program} PRIVATE -Wl,--push-state,--no-as-needed -lstdc++ ${files}
                                           -Wl,--pop-state)
endfunction()
