name: rules
on: pull_request
jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - run: |
          curl -fsSL --create-dirs -o ~/bin/syncrules '${{ vars.SYNCRULES_URL }}'
          chmod +x ~/bin/syncrules && echo ~/bin >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - run: syncrules check rules --with baseline.yaml --strict --format github
      - run: |
          syncrules diff "git:origin/$GITHUB_BASE_REF:rules" rules --with baseline.yaml \
            --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
