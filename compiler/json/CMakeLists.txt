syncrules_module(json USES base WRAPS PkgConfig::jansson)
# Whoever builds JSON with this folder handles jansson's values.
target_link_libraries(json PUBLIC PkgConfig::jansson)
