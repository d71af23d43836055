syncrules_module(load
    USES base rules etcd input events folders snapshot helm chart stage plan rollout emit refresh)
