products:
  moves:
    namespace: moves
    groups: [moves.io]
