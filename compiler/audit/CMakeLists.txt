syncrules_module(audit USES base etcd kube rules input evaluate)
