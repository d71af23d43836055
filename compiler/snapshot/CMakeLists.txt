syncrules_module(snapshot USES base rules automata input runtime WRAPS PkgConfig::jansson)
