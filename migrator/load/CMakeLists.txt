syncrules_module(load
    USES base rules etcd input folders snapshot helm chart stage plan rollout emit refresh)
