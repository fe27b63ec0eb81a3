# What `cmake --install` and `cpack` ship. The tree may be moved: the drivers find lib/ and
# include/ beside their bin/, and each library finds the others in its own folder.

set(tools wafercc wafercxx wafer-opt wafer-scan wafer-sim wafer-translate)
set(libraries wafer wafer_frontend wafer_lowering wafer_rt)
set_target_properties(wafer-opt wafer-scan wafer-translate PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(wafer_frontend PROPERTIES INSTALL_RPATH "$ORIGIN")
install(TARGETS ${tools} ${libraries} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(FILES "${PROJECT_BINARY_DIR}/lib/wafer/no-runtime.ld" DESTINATION lib/wafer)
install(DIRECTORY "${PROJECT_BINARY_DIR}/include/wafer" DESTINATION include)

# The stand-ins stay off PATH, where they would hide the real SDK.
set(sdk lib/wafer/sdk)
install(TARGETS cslc wafer_sim_c RUNTIME DESTINATION ${sdk}/bin LIBRARY DESTINATION ${sdk}/lib)
install(PROGRAMS "${PROJECT_BINARY_DIR}/sdk/bin/cs_python" DESTINATION ${sdk}/bin)
install(DIRECTORY simulator/sdk/python DESTINATION ${sdk} PATTERN __pycache__ EXCLUDE)

set(manual share/doc/wafercc)
install(FILES README.md LICENSE DESTINATION ${manual})
install(FILES LICENSE DESTINATION ${manual} RENAME copyright)
install(DIRECTORY docs samples DESTINATION ${manual})
install(FILES ${reference_pages} DESTINATION ${manual}/docs)

# The build tree has the same layout, so find_package(Wafer) takes it too.
include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Wafer")
configure_file(cmake/WaferConfig.cmake "${package}/WaferConfig.cmake" COPYONLY)
configure_file(cmake/WaferEnable.cmake "${package}/WaferEnable.cmake" COPYONLY)
write_basic_package_version_file("${package}/WaferConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(DIRECTORY "${package}" DESTINATION lib/cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME wafercc)
set(CPACK_PACKAGE_CONTACT "The wafercc project")
set(CPACK_PACKAGE_DESCRIPTION
  "wafercc compiles loops under '#pragma wafer stencil' to CSL. It brings its own
CSL simulator, so programs also run without the Cerebras SDK.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What the drivers and cs_python run, and the one library that dpkg-shlibdeps does not find.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-${LLVM_VERSION_MAJOR}, libllvm${LLVM_VERSION_MAJOR}, python3, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libomp-${LLVM_VERSION_MAJOR}-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/cmake/debian/prerm")
include(CPack)
