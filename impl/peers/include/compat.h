/* PQClean's code expects this header of its project. The macro keeps a mask from being a branch. */
#define PQCLEAN_PREVENT_BRANCH_HACK(value) __asm__("" : "+r"(value))
#define PQCLEAN_VLA(type, name, count)     type name[count]
