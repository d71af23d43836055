syncrules_module(kube USES base etcd)
