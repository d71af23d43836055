rules-check:
  image: alpine
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    # The checkout may belong to another user than the job.
    GIT_CONFIG_COUNT: "1"
    GIT_CONFIG_KEY_0: safe.directory
    GIT_CONFIG_VALUE_0: $CI_PROJECT_DIR
  before_script:
    - wget -qO /usr/local/bin/syncrules "$SYNCRULES_URL" && chmod +x /usr/local/bin/syncrules
  script:
    - syncrules check rules --with baseline.yaml --strict --format junit > check.xml
    - |
      syncrules diff "git:$CI_MERGE_REQUEST_DIFF_BASE_SHA:rules" rules --with baseline.yaml \
        --format markdown > changes.md || [ $? -eq 1 ]
  artifacts:
    when: always
    expose_as: rule changes
    paths: [changes.md]
    reports:
      junit: check.xml
