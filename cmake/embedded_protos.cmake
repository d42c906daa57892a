# The definitions in src/formats/protobuf go into the program as text, and are parsed only when a
# suite needs them. Generated classes would be registered at every start.
foreach(name IN ITEMS verification_suite read_only_plan)
  set(proto ${PROJECT_SOURCE_DIR}/src/formats/protobuf/${name}.proto)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${proto})
  file(READ ${proto} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.proto.inc
       CONTENT "R\"proto(@text@)proto\"\n" @ONLY)
endforeach()
