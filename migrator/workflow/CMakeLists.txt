syncrules_module(workflow
    USES base rules input folders snapshot prove lint evaluate helm chart history stage owners plan rollout emit
         audit audit_report refresh)
