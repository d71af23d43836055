syncrules_module(folders USES base rules input git)
