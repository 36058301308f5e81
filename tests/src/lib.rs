//! Black-box tests of the clearings program
