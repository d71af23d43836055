add_library(pattern INTERFACE)
