syncrules_module(helm USES base input git WRAPS PkgConfig::jansson)
