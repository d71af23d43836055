syncrules_module(evaluate USES base rules input reference snapshot prove)
