a: true
b: false
word: yes
zero: 0.0
port: 0x1F
team: payments
sites:
  - {name: east, local: true}
  - {name: west}
prefixes: [/registry/p/, "/registry/q/ "]
none: []
lines: |-
  /registry/first/
      /registry/second/
