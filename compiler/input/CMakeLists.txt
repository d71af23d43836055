syncrules_module(input USES base etcd kube rules
    WRAPS PkgConfig::yaml PkgConfig::git2 PkgConfig::zlib)
