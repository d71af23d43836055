syncrules_module(chart USES base rules input git template helm render WRAPS PkgConfig::jansson PkgConfig::git2)
