syncrules_module(lint USES base pattern rules reference prove)
