syncrules_module(workflow
    USES base rules input snapshot prove lint evaluate chart history stage owners plan rollout emit)
