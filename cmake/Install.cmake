install(TARGETS npud npudctl RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(FILES systemd/npud.sysusers DESTINATION lib/sysusers.d RENAME npud.conf)
install(FILES README.md CHANGELOG.md config/npud.yaml DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(data "${CMAKE_INSTALL_DATADIR}")
install(FILES config/npud.yaml deploy/packages/npud.default DESTINATION "${data}/npud/defaults")
install(FILES systemd/no-capabilities.conf DESTINATION "${data}/npud/systemd")
foreach(folder prometheus grafana)
  install(DIRECTORY deploy/${folder} DESTINATION "${data}/npud")
endforeach()
foreach(program npud npudctl)
  install(FILES deploy/packages/completion/${program}.bash DESTINATION "${data}/bash-completion/completions"
    RENAME ${program})
  install(FILES deploy/packages/completion/${program}.zsh DESTINATION "${data}/zsh/site-functions" RENAME _${program})
endforeach()

# Made while configuring, so that building only the programs is enough to install.
find_program(SCDOC scdoc)
if(SCDOC)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/man")
  foreach(page npud.8 npudctl.1 npud.yaml.5)
    set(source "${PROJECT_SOURCE_DIR}/deploy/packages/man/${page}.scd")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    execute_process(COMMAND "${SCDOC}" INPUT_FILE "${source}" OUTPUT_FILE "${PROJECT_BINARY_DIR}/man/${page}"
      COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "[0-9]$" section ${page})
    install(FILES "${PROJECT_BINARY_DIR}/man/${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man${section}")
  endforeach()
else()
  message(WARNING "scdoc was not found, so no man pages will be installed")
endif()

# The unit names the program by absolute path, which `cmake --install --prefix` decides only then.
install(CODE "
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${CMAKE_INSTALL_BINDIR}\" OUTPUT_VARIABLE NPUD_BINDIR)
  configure_file(\"${PROJECT_SOURCE_DIR}/systemd/npud.service.in\" \"${PROJECT_BINARY_DIR}/npud.service\" @ONLY)")
install(FILES "${PROJECT_BINARY_DIR}/npud.service" DESTINATION lib/systemd/system)

# Likewise Grafana's provisioning, for the dashboards.
install(CODE "
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${data}/npud\" OUTPUT_VARIABLE shared)
  set(provider grafana/provisioning/dashboards/npud.yml)
  file(READ \"${PROJECT_SOURCE_DIR}/deploy/\${provider}\" text)
  string(REPLACE /usr/share/npud \"\${shared}\" text \"\${text}\")
  file(WRITE \"\$ENV{DESTDIR}\${shared}/\${provider}\" \"\${text}\")")
