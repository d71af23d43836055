# Writes SYMBOL.c, which defines SYMBOL as the bytes of INPUT and a closing NUL.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${hex}")
file(WRITE ${SYMBOL}.c "const char ${SYMBOL}[] = {${bytes}0};\n")
