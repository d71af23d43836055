syncrules_module(workflow
    USES base rules input snapshot prove lint evaluate audit helm history stage owners plan rollout
         emit audit_report refresh load)
