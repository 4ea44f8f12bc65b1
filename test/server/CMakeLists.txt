add_library(test_server_process STATIC ../support/server_process.cc)
target_compile_definitions(test_server_process PRIVATE PAIRINGD_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pairingd")
target_link_libraries(test_server_process PUBLIC test_support)
