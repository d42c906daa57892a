# Files that go into the program as text. The .proto definitions are parsed only when a suite needs
# them, where generated classes would be registered at every start.
foreach(file IN ITEMS src/formats/protobuf/verification_suite.proto
                      src/formats/protobuf/read_only_plan.proto src/cli/SKILL.md
                      web/fireline.css web/filter.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  cmake_path(GET file FILENAME name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc
       CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endforeach()
