syncrules_module(snapshot USES base json rules automata input runtime WRAPS PkgConfig::jansson)
