syncrules_module(helm USES base input git folders WRAPS PkgConfig::jansson)
