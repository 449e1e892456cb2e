/* The options that trade the schemes' speed against their stack, and the control of stack frames.
 */
#ifndef MLWE_OPTIONS_H
#define MLWE_OPTIONS_H

/* Which schemes stream: 0 for none, 1 for Kyber and ML-KEM, 2 for all. A scheme that streams uses
 * its public polynomials, and compares a ciphertext, piece by piece as they are made. */
#ifndef STREAMED
#define STREAMED 0
#endif
enum { MLWE_KYBER_STREAMS = STREAMED >= 1, MLWE_NEWHOPE_STREAMS = STREAMED == 2 };

/* When key generation adds its error: from a polynomial of its own, between an inverse transform
 * and a forward one, or first, as the start of the sum. */
enum { ERROR_APART, ERROR_LATE, ERROR_FIRST };
#ifndef ERROR
#define ERROR ERROR_APART
#endif

/* Whose C the steps around the kernels follow, in structure and so in cost: this project's own,
 * that of the code before the paper, or that of the paper's authors. The last two need the files of
 * original/, and the sponge's option WHOLE_BLOCKS. */
#define ORIGINAL_NONE    0
#define ORIGINAL_BEFORE  1
#define ORIGINAL_AUTHORS 2
#ifndef ORIGINAL
#define ORIGINAL ORIGINAL_NONE
#endif

/* Leaves out what only the other parameter sets need; see m4/mlwe/ml_kem_768.c. */
#ifndef ONLY_ML_KEM_768
#define ONLY_ML_KEM_768 0
#endif

/* The function keeps a frame of its own, so its arrays take stack only while it runs.
 *
 * A step whose arrays depend on the parameter set is written once, and takes the arrays as
 * arguments. Each size then has a small MLWE_APART function that declares the arrays and calls the
 * step, so that a small set does not pay for the stack of the largest. */
#define MLWE_APART __attribute__((noinline))

/* The function becomes part of its caller, and adds no frame. */
#define MLWE_INLINE static inline __attribute__((always_inline))

#endif
