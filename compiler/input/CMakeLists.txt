syncrules_module(input USES base rules etcd WRAPS PkgConfig::yaml PkgConfig::zlib)
