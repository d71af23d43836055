syncrules_module(evaluate USES base rules input events reference snapshot prove)
