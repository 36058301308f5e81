"""Prints PART as a percentage of WHOLE."""

import sys

part, whole = map(float, sys.argv[1:])
if whole == 0:
    sys.exit("the whole is zero")
print(round(100 * part / whole, 1))
