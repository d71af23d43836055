syncrules_module(chart USES base rules input WRAPS PkgConfig::jansson)
