syncrules_module(load
    USES base rules etcd input events folders snapshot helm render chart stage owners plan rollout emit refresh)
