syncrules_module(kube USES base etcd WRAPS PkgConfig::nettle)
