/* The designers' constants. Their Gaussian tables follow no one formula, so they are listed. */
#include "haetae/haetae.h"

/* Version 1 has a 65th entry, 65535, which no value passes. */
static const uint16_t cdt_v1[64] = {
    3189,  6372,  9535,  12667, 15758, 18795, 21767, 24665, 27479, 30201, 32824, 35342, 37748,
    40041, 42215, 44270, 46204, 48016, 49710, 51285, 52745, 54093, 55333, 56468, 57505, 58445,
    59296, 60065, 60756, 61372, 61923, 62411, 62842, 63222, 63556, 63847, 64101, 64321, 64510,
    64674, 64815, 64934, 65035, 65121, 65193, 65254, 65305, 65348, 65383, 65412, 65435, 65455,
    65471, 65484, 65496, 65504, 65512, 65517, 65521, 65525, 65527, 65529, 65531, 65533};
static const uint16_t cdt_v2[64] = {
    3266,  6520,  9748,  12938, 16079, 19159, 22168, 25096, 27934, 30674, 33309, 35833, 38241,
    40531, 42698, 44742, 46663, 48460, 50135, 51690, 53128, 54454, 55670, 56781, 57794, 58712,
    59541, 60287, 60956, 61554, 62085, 62556, 62972, 63337, 63657, 63936, 64178, 64388, 64569,
    64724, 64857, 64970, 65066, 65148, 65216, 65273, 65321, 65361, 65394, 65422, 65444, 65463,
    65478, 65490, 65500, 65508, 65514, 65519, 65523, 65527, 65529, 65531, 65533, 65534};

#define CODE(symbols, first, ...)                                                                  \
    {                                                                                              \
        symbols, first, sizeof(uint16_t[]){__VA_ARGS__} / 2, (const uint16_t[])                    \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

#define LEVEL_120                                                                                  \
    .rows = 2, .columns = 4, .dropped = 1, .alpha_bits = 9,                                        \
    .newton_start = {{0xaa56693861ad937b, 0x9c}, {0x1162770077e2e41a, 0x0}}
#define LEVEL_180                                                                                  \
    .rows = 3, .columns = 6, .dropped = 1, .alpha_bits = 9,                                        \
    .newton_start = {{0xf1c97ad215218533, 0x7f}, {0x9781a2935cfae68, 0x0}}
#define LEVEL_260                                                                                  \
    .rows = 4, .columns = 7, .dropped = 0, .alpha_bits = 8,                                        \
    .newton_start = {{0xbd405768588eed31, 0x73}, {0x702700ff3e8890d, 0x0}}

/* clang-format off */
const haetae_params haetae_sets[HAETAE_SETS] = {
    {LEVEL_120, .version = 2, .cdt = cdt_v2, .tau = 58, .score_limit = 611098,
     .mask_norm = 96944109, .accept_norm = 96805724, .verify_norm = 163265017,
     .scaled_radius = 80658615, .signature_bytes = 1474, .length_bases = {132, 7},
     .z = CODE(13, 3, 5, 58, 246, 398, 247, 59, 5),
     .h = CODE(13, 10, 7, 65, 246, 382, 246, 65, 7)},
    {LEVEL_120, .version = 1, .cdt = cdt_v1, .tau = 58, .score_limit = 610398,
     .mask_norm = 88152569, .accept_norm = 88026802, .verify_norm = 151801866,
     .scaled_radius = 76914379, .signature_bytes = 1463,
     .z = CODE(37, 14, 4, 235, 3305, 15833, 26660, 15892, 3334, 240, 5),
     .h = CODE(252, 248, 9, 325, 3772, 15873, 25334, 15860, 3780, 330, 10)},
    {LEVEL_180, .version = 2, .cdt = cdt_v2, .tau = 80, .score_limit = 852505,
     .mask_norm = 335438492, .accept_norm = 335171879, .verify_norm = 479901314,
     .scaled_radius = 150036340, .signature_bytes = 2349, .length_bases = {376, 127},
     .z = CODE(17, 4, 8, 37, 112, 216, 269, 216, 112, 38, 8),
     .h = CODE(17, 13, 9, 40, 113, 213, 266, 213, 113, 40, 9)},
    {LEVEL_180, .version = 1, .cdt = cdt_v1, .tau = 80, .score_limit = 851707,
     .mask_norm = 315886638, .accept_norm = 315636085, .verify_norm = 456467498,
     .scaled_radius = 145598078, .signature_bytes = 2337,
     .z = CODE(71, 29, 4, 55, 444, 2231, 7047, 14084, 17706, 14067, 7084, 2254, 443, 56, 3),
     .h = CODE(252, 246, 4, 68, 500, 2375, 7185, 13930, 17149, 13965, 7177, 2376, 496, 67, 5)},
    {LEVEL_260, .version = 2, .cdt = cdt_v2, .tau = 128, .score_limit = 778065,
     .mask_norm = 499239142, .accept_norm = 498849991, .verify_norm = 597386433,
     .scaled_radius = 183039289, .signature_bytes = 2948, .length_bases = {501, 358},
     .z = CODE(19, 4, 2, 13, 48, 118, 204, 245, 204, 118, 48, 14, 2),
     .h = CODE(33, 24, 3, 6, 13, 24, 39, 59, 81, 102, 118, 122, 117, 102, 81, 59, 39, 23, 13, 6,
               3)},
    {LEVEL_260, .version = 1, .cdt = cdt_v1, .tau = 60, .score_limit = 778065,
     .mask_norm = 424977462, .accept_norm = 424768604, .verify_norm = 563608880,
     .scaled_radius = 168877954, .signature_bytes = 2908,
     .z = CODE(175, 81, 8, 89, 589, 2561, 7297, 13713, 16776, 13740, 7347, 2569, 589, 88, 8),
     .h = CODE(504, 492, 4, 14, 41, 115, 281, 628, 1247, 2247, 3651, 5288, 6923, 8085, 8061, 8117,
               6881, 5275, 3639, 2241, 1249, 616, 281, 114, 43, 13, 3)},
};
/* clang-format on */
