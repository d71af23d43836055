repos:
  - repo: local
    hooks:
      - id: syncrules-check
        name: syncrules check
        language: system
        # The whole folder, because some findings depend on several layers.
        entry: syncrules check rules --with baseline.yaml --strict
        files: ^rules/
        pass_filenames: false
