# Read by find_package(Wafer).

include("${CMAKE_CURRENT_LIST_DIR}/WaferEnable.cmake")
# Through a link such as /lib, the folders beside lib/ would be the wrong ones.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}" _wafer_prefix)
get_filename_component(_wafer_prefix "${_wafer_prefix}/../../.." ABSOLUTE)
_wafer_import("${_wafer_prefix}")
# As with the drivers, a program still finds the runtime after `cmake --install`.
if(NOT _wafer_prefix STREQUAL "/usr")
  set_property(TARGET Wafer::runtime PROPERTY
    INTERFACE_LINK_OPTIONS "LINKER:-rpath,${_wafer_prefix}/lib")
endif()
unset(_wafer_prefix)
