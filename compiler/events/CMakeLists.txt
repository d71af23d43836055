syncrules_module(events USES base etcd kube input)
