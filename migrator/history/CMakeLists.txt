syncrules_module(history USES base rules input git chart WRAPS PkgConfig::git2)
