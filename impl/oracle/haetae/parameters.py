"""HAETAE's parameters, as its designers give them."""

from dataclasses import dataclass


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))


def _frequencies(symbols: int, first: int, common: str) -> tuple[int, ...]:
    """The common symbols start at `first`, and wrap round. The others have frequency 1."""
    padded = _numbers(common) + (1,) * symbols
    return tuple(padded[(symbol - first) % symbols] for symbol in range(symbols))


@dataclass(frozen=True)
class Parameters:
    level: int
    version: int
    rows: int
    columns: int
    dropped: int
    """Bits, from the public key."""
    alpha: int
    tau: int
    score_limit: int
    norms: tuple[int, int, int]
    """Squared radii: of the mask's ball, of acceptance and of verification."""
    scaled_radius: int
    signature_bytes: int
    length_bases: tuple[int, int]
    newton_start: tuple[int, int]
    z_frequencies: tuple[int, ...]
    h_frequencies: tuple[int, ...]

    @property
    def name(self) -> str:
        return f"haetae-v{self.version}-{self.level}"

    @property
    def pk_bytes(self) -> int:
        return 32 + 32 * self.rows * (16 - self.dropped)

    @property
    def sk_bytes(self) -> int:
        return self.pk_bytes + 64 * (self.columns - 1) + 32 * self.rows * (2 + self.dropped) + 32


EXP_COEFFICIENTS = _numbers(
    "-200962392794542 198725149938215 -150080962466274 187648802848397 -187649964997094 "
    "281474976394874 -281474976708703 281474976710652"
)
EXP_SHIFTS = (3, 3, 2, 2, 1, 1, 0)
CDT = {
    1: _numbers(
        "3189 6372 9535 12667 15758 18795 21767 24665 27479 30201 32824 35342 37748 40041 42215 "
        "44270 46204 48016 49710 51285 52745 54093 55333 56468 57505 58445 59296 60065 60756 "
        "61372 61923 62411 62842 63222 63556 63847 64101 64321 64510 64674 64815 64934 65035 "
        "65121 65193 65254 65305 65348 65383 65412 65435 65455 65471 65484 65496 65504 65512 "
        "65517 65521 65525 65527 65529 65531 65533 65535"
    ),
    2: _numbers(
        "3266 6520 9748 12938 16079 19159 22168 25096 27934 30674 33309 35833 38241 40531 42698 "
        "44742 46663 48460 50135 51690 53128 54454 55670 56781 57794 58712 59541 60287 60956 "
        "61554 62085 62556 62972 63337 63657 63936 64178 64388 64569 64724 64857 64970 65066 "
        "65148 65216 65273 65321 65361 65394 65422 65444 65463 65478 65490 65500 65508 65514 "
        "65519 65523 65527 65529 65531 65533 65534"
    ),
}

# fmt: off
SETS = (
    Parameters(
        120, 2, 2, 4, 1, 512, 58, 611098, (96944109, 96805724, 163265017), 80658615, 1474,
        (132, 7), (2889966189024012768123, 1252694490257482778),
        _frequencies(13, 3, "5 58 246 398 247 59 5"),
        _frequencies(13, 10, "7 65 246 382 246 65 7"),
    ),
    Parameters(
        120, 1, 2, 4, 1, 512, 58, 610398, (88152569, 88026802, 151801866), 76914379, 1463,
        (0, 0), (2889966189024012768123, 1252694490257482778),
        _frequencies(37, 14, "4 235 3305 15833 26660 15892 3334 240 5"),
        _frequencies(252, 248, "9 325 3772 15873 25334 15860 3780 330 10"),
    ),
    Parameters(
        180, 2, 3, 6, 1, 512, 80, 852505, (335438492, 335171879, 479901314), 150036340, 2349,
        (376, 127), (2360159089037288768819, 682324107845414504),
        _frequencies(17, 4, "8 37 112 216 269 216 112 38 8"),
        _frequencies(17, 13, "9 40 113 213 266 213 113 40 9"),
    ),
    Parameters(
        180, 1, 3, 6, 1, 512, 80, 851707, (315886638, 315636085, 456467498), 145598078, 2337,
        (0, 0), (2360159089037288768819, 682324107845414504),
        _frequencies(71, 29, "4 55 444 2231 7047 14084 17706 14067 7084 2254 443 56 3"),
        _frequencies(252, 246, "4 68 500 2375 7185 13930 17149 13965 7177 2376 496 67 5"),
    ),
    Parameters(
        260, 2, 4, 7, 0, 256, 128, 778065, (499239142, 498849991, 597386433), 183039289, 2948,
        (501, 358), (2135012564253950274865, 505089322037840141),
        _frequencies(19, 4, "2 13 48 118 204 245 204 118 48 14 2"),
        _frequencies(33, 24, "3 6 13 24 39 59 81 102 118 122 117 102 81 59 39 23 13 6 3"),
    ),
    Parameters(
        260, 1, 4, 7, 0, 256, 60, 778065, (424977462, 424768604, 563608880), 168877954, 2908,
        (0, 0), (2135012564253950274865, 505089322037840141),
        _frequencies(175, 81, "8 89 589 2561 7297 13713 16776 13740 7347 2569 589 88 8"),
        _frequencies(
            504, 492,
            "4 14 41 115 281 628 1247 2247 3651 5288 6923 8085 8061 8117 6881 5275 3639 2241 1249 "
            "616 281 114 43 13 3",
        ),
    ),
)
# fmt: on
