syncrules_module(load
    USES base rules etcd input events folders snapshot evaluate helm render chart stage owners)
