syncrules_module(history USES base rules input WRAPS PkgConfig::git2)
