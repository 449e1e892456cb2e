/* The baseline's arithmetic as one unit, so that the compiler can inline and vectorise it. */
#include "montgomery.c"
#include "ntt.c"
#include "reduce.c"
#include "reduce_all.c"
