find_package(GTest REQUIRED)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(unit/lit.site.cfg.py.in unit/lit.site.cfg.py @ONLY)

# Each folder under unit/ declares its own GoogleTest programs.
file(GLOB unit_lists CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(list IN LISTS unit_lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_subdirectory(libfuzzer)
endif()
