syncrules_module(owners USES base pattern rules input history migration stage WRAPS PkgConfig::pcre2)
