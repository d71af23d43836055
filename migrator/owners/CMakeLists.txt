syncrules_module(owners USES base pattern rules input history stage WRAPS PkgConfig::pcre2)
