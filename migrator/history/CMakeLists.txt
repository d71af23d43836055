syncrules_module(history USES base rules input chart WRAPS PkgConfig::git2)
