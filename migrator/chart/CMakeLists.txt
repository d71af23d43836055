syncrules_module(chart USES base rules input template helm WRAPS PkgConfig::jansson)
