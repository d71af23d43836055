find_package(Threads REQUIRED)
syncrules_module(etcd USES base WRAPS Threads::Threads)
