# What `cmake --install` lays out. `./dev package` adds the libraries that it needs.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(FirelineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# One path suits the build too. CMake would pad another with empty entries, which to the loader
# mean the working folder.
set_target_properties(fireline fireline_library fireline_spark
                      PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib" BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS fireline fireline_library fireline_spark
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/scq DESTINATION bin)
install(DIRECTORY include/fireline DESTINATION include)
install(FILES cmake/FirelineConfig.cmake ${PROJECT_BINARY_DIR}/FirelineConfigVersion.cmake
        DESTINATION lib/cmake/Fireline)
install(FILES README.md LICENSE DESTINATION share/fireline)
install(DIRECTORY docs examples DESTINATION share/fireline PATTERN __pycache__ EXCLUDE)
