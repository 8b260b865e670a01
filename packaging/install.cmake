# What `cmake --install` installs, and the Debian package of the same.
include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS ovid library)
install(FILES include/ovid.h TYPE INCLUDE)

# By relative paths, so that the file is right under any prefix.
file(RELATIVE_PATH PC_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${here}/ovid.pc.in ovid.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ovid.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_command(OUTPUT ovid.1.gz BYPRODUCTS ovid.1
    COMMAND ${CMAKE_COMMAND} -DOVID=$<TARGET_FILE:ovid> -DVERSION=${PROJECT_VERSION}
            -P ${here}/manual.cmake
    COMMAND gzip -9nkf ovid.1
    DEPENDS ovid ${here}/manual.cmake ${here}/ovid.1.in VERBATIM)
add_custom_target(manual ALL DEPENDS ovid.1.gz)
install(FILES ${PROJECT_BINARY_DIR}/ovid.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

install(FILES ${here}/completion/ovid.bash DESTINATION ${data}/bash-completion/completions
        RENAME ovid)
install(FILES ${here}/completion/ovid.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh looks in the first under /usr/local, and in the second under /usr.
install(FILES ${here}/completion/_ovid DESTINATION ${data}/zsh/site-functions)
install(FILES ${here}/completion/_ovid DESTINATION ${data}/zsh/vendor-completions)
install(DIRECTORY ${here}/vim/ DESTINATION ${data}/vim/vimfiles)
install(DIRECTORY ${here}/vscode DESTINATION ${data}/ovid)

install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs examples TYPE DOC USE_SOURCE_PERMISSIONS
        PATTERN .* EXCLUDE PATTERN __pycache__ EXCLUDE)
# The notices of the code that is linked in, from the very packages that it came from.
foreach(name libffi libjson-c libpcre2 libstb)
    install(FILES /usr/share/doc/${name}-dev/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices
            RENAME ${name} OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Ovid contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "metamorphic testing for functions, commands and services")
set(CPACK_PACKAGE_DESCRIPTION "Ovid tests a program by how its output must change when its input does,
and shrinks each failure to a small case. This package holds the command,
the C library and its header.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# Each serves one kind of subject.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, libcurl4, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS pkg-config)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
