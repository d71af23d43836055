syncrules_module(render USES base rules input template helm WRAPS PkgConfig::jansson)
