/* Stands before random_draw in the exported library, so that nist/sign/sign.c can pass a scheme's
 * requests on to the application's randombytes. */
#include <string.h>

#include "random/random.h"

enum { BY_CALLBACK = 255 };

void __real_random_draw(random_source *source, uint8_t *out, size_t bytes);

void __wrap_random_draw(random_source *source, uint8_t *out, size_t bytes)
{
    if (source->kind == BY_CALLBACK) {
        void (*draw)(uint8_t *, size_t);
        memcpy(&draw, source->key, sizeof draw);
        draw(out, bytes);
    } else {
        __real_random_draw(source, out, bytes);
    }
}
