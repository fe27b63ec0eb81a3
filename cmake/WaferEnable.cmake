# What a user's project gets, from find_package(Wafer) and from FetchContent alike.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# wafer_enable(TARGET [--wafer-FLAG...]) compiles the target's C and C++ sources with the plugin,
# and links the runtime.
function(wafer_enable target)
  if(NOT TARGET "${target}")
    message(FATAL_ERROR "wafer_enable: there is no target '${target}'")
  endif()
  get_target_property(plugin Wafer::plugin IMPORTED_LOCATION)
  set(options "-fplugin=${plugin}")
  foreach(flag IN LISTS ARGN)
    if(NOT flag MATCHES "^--(wafer-.+)")
      message(FATAL_ERROR "wafer_enable: '${flag}' is no flag of wafercc, such as --wafer-arch=wse2")
    endif()
    list(APPEND options "-fplugin-arg-${CMAKE_MATCH_1}")
    # A hit in a compiler cache would write nothing.
    if(flag MATCHES "^--wafer-(emit|report)=")
      set_target_properties(${target} PROPERTIES C_COMPILER_LAUNCHER "" CXX_COMPILER_LAUNCHER "")
    endif()
  endforeach()

  get_target_property(type ${target} TYPE)
  if(type STREQUAL "INTERFACE_LIBRARY")
    message(FATAL_ERROR "wafer_enable: '${target}' compiles nothing; name the targets that use it")
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${options}>")
  # target_link_libraries would clash with a call of the user's that has no keyword.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Wafer::runtime)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    set_property(TARGET ${target} APPEND PROPERTY
      INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:Wafer::runtime>")
  endif()
  # The target may get more sources later.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _wafer_check_sources [[${target}]])")
endfunction()

# Another compiler would ignore the pragma, or stumble over the plugin.
function(_wafer_check_sources target)
  get_target_property(plugin Wafer::plugin IMPORTED_LOCATION)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  set(languages C CXX)
  set(compilers clang-22 clang++-22)
  foreach(source IN LISTS sources)
    if(source MATCHES "[$]<")
      continue()
    endif()
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
    foreach(wanted compiler IN ZIP_LISTS languages compilers)
      if(NOT language STREQUAL wanted)
        continue()
      endif()
      set(found "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
      if(NOT found MATCHES "^Clang 22[.]")
        message(FATAL_ERROR "wafer_enable(${target}) needs Clang 22, but ${source} would be "
          "compiled by ${found}. Configure a fresh build folder with "
          "-DCMAKE_${language}_COMPILER=${compiler}.")
      endif()
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target}
        APPEND PROPERTY OBJECT_DEPENDS "${plugin}")
    endforeach()
  endforeach()
endfunction()

# Declares the targets of the tree at PREFIX.
function(_wafer_import prefix)
  if(TARGET Wafer::runtime)
    return()
  endif()
  add_library(Wafer::plugin MODULE IMPORTED GLOBAL)
  set_target_properties(Wafer::plugin PROPERTIES IMPORTED_LOCATION "${prefix}/lib/libwafer.so")
  add_library(Wafer::runtime SHARED IMPORTED GLOBAL)
  set_target_properties(Wafer::runtime PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/libwafer_rt.so"
    IMPORTED_SONAME libwafer_rt.so
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")
endfunction()

cmake_policy(POP)
