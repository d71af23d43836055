syncrules_module(chart USES base rules input template helm render WRAPS PkgConfig::jansson)
