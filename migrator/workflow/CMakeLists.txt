syncrules_module(workflow
    USES base rules input folders snapshot prove lint evaluate chart history stage owners plan rollout emit
         audit audit_report refresh)
