# Nearly half of a small check's time goes to the loader, which looks for each of 46,000 symbols in
# some 150 libraries, in the order in which it meets them. Those that define the most symbols
# (`LD_DEBUG=bindings` counts them) come late, as dependencies of Arrow, unless the program names them.
set(early_libraries
    arrow protobuf orc aws-cpp-sdk-core aws-cpp-sdk-s3 google_cloud_cpp_storage crypto aws-c-common
    xml2 thrift google_cloud_cpp_rest_internal azure-storage-blobs opentelemetry_proto icuuc
    aws-crt-cpp parquet krb5 opentelemetry_metrics aws-c-io google_cloud_cpp_common azure-core zstd
    aws-c-http aws-c-mqtt aws-cpp-sdk-cognito-identity aws-cpp-sdk-sts opentelemetry_logs
    azure-identity opentelemetry_trace aws-c-s3 aws-c-auth krb5support)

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
