syncrules_module(base WRAPS PkgConfig::nettle)
