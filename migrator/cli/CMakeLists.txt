syncrules_module(cli USES base json evaluate owners load publish sites)
