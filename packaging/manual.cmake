# Writes ovid.1, with the commands and options that the program at ${OVID} lists in its help.
cmake_minimum_required(VERSION 3.20)

function(ask_help into)
    execute_process(COMMAND ${OVID} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(${into} "${text}" PARENT_SCOPE)
endfunction()

ask_help(overview)
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
foreach(name ${names})
    string(STRIP ${name} name)
    ask_help(help ${name})
    string(REPLACE "\\" "\\e" help "${help}")
    string(REGEX REPLACE "^Usage: ([^\n]*)" ".SS \"\\1\"" help "${help}")
    string(REGEX REPLACE "\n  (--[a-z-]+)( [A-Z][^ ]* | ) *" "\n.TP\n\\\\fB\\1\\\\fI\\2\\\\fR\n\\\\&"
           help "${help}")
    string(REPLACE "\n\n" "\n" help "${help}")
    string(REPLACE "-" "\\-" help "${help}")
    string(APPEND COMMANDS "${help}")
endforeach()
string(STRIP "${COMMANDS}" COMMANDS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/ovid.1.in ovid.1 @ONLY)
