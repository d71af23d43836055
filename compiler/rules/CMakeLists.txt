syncrules_module(rules USES base pattern WRAPS PkgConfig::nettle)
