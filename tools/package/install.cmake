# The installed tree, which has the layout of the build folder and may be moved, and the .deb.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})

install(TARGETS aivsim aivsim-c++ aivsim_shared aivsim_builder aivsim_systemc EXPORT aivsim
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS aivsim_project_shared aivsim_python LIBRARY DESTINATION lib)
install(DIRECTORY tools/cases/ DESTINATION lib/aivsim/cases FILES_MATCHING PATTERN *.py)
install(FILES ${library_links} DESTINATION lib)

install(EXPORT aivsim NAMESPACE aivsim:: FILE aivsimTargets.cmake DESTINATION lib/cmake/aivsim)
write_basic_package_version_file(aivsimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${here}/aivsimConfig.cmake ${PROJECT_BINARY_DIR}/aivsimConfigVersion.cmake DESTINATION lib/cmake/aivsim)
install(DIRECTORY tools/driver/cmake/ DESTINATION lib/cmake/ASC)
configure_file(${here}/aivsim.pc.in aivsim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/aivsim.pc DESTINATION lib/pkgconfig)
install(FILES ${here}/completion.bash DESTINATION share/bash-completion/completions RENAME aivsim)

# As in a checkout, so that the studies' paths hold.
file(GLOB examples CONFIGURE_DEPENDS kernels/*.pto)
install(FILES ${examples} DESTINATION share/aivsim/kernels)
install(DIRECTORY kernels/examples kernels/projects DESTINATION share/aivsim/kernels PATTERN CMakeLists.txt EXCLUDE)
install(DIRECTORY configs docs DESTINATION share/aivsim)
install(FILES README.md DESTINATION share/aivsim)

# Under /usr, CANN's library names and our headers' short paths could clash with others.
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/aivsim)
set(CPACK_PRE_BUILD_SCRIPTS ${here}/system_links.cmake)
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The aivsim project")
set(CPACK_PACKAGE_DESCRIPTION "Runs PTO and Ascend C kernels and aclnn host programs without a device,
and gives their values, their cycles with causes, and their races.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12), libfmt-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, libsystemc-dev, pkgconf, python3-numpy")
include(CPack)
