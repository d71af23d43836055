syncrules_module(reference USES base pattern rules WRAPS PkgConfig::pcre2)
