syncrules_module(lint USES base kube pattern rules reference prove)
