add_library(pairing_core STATIC encoding/error.cc)
target_include_directories(pairing_core PUBLIC ${PROJECT_SOURCE_DIR})
