syncrules_module(etcd USES base)
