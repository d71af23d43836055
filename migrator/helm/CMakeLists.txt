syncrules_module(helm USES base input WRAPS PkgConfig::jansson)
